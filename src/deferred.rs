//! Code that a browser fetches only when it is first needed.

/// Calls the closure on the variables of the same names, in an `async` function.
///
/// The package's build moves whatever only this closure can reach into the named part, trait objects
/// that it makes included. Elsewhere it is a plain call.
macro_rules! deferred {
    ($part:ident, |$($name:ident: $type:ty),*| -> $output:ty $body:block) => {{
        #[cfg_attr(feature = "js", wasm_split_helpers::wasm_split($part, fallible))]
        fn entry($($name: $type),*) -> $output $body

        let output = entry($($name),*);
        #[cfg(feature = "js")]
        let output = output.await;
        output
    }};
}

pub(crate) use deferred;

/// What such a closure gives in place of being `async` itself.
pub(crate) type Later<'a, T> = crate::Result<std::pin::Pin<Box<dyn Future<Output = T> + 'a>>>;

#[cfg(feature = "js")]
impl From<wasm_split_helpers::SplitLoaderError> for crate::Error {
    fn from(_: wasm_split_helpers::SplitLoaderError) -> Self {
        Self::NotDownloaded
    }
}
