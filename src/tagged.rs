//! Enums that are written as `{ tag: "variant", …settings }`, with errors that name the setting.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// Declares such an enum. Serde's own tagged enums forget which field was wrong.
macro_rules! tagged_enum {
    (
        $(#[$meta:meta])*
        pub enum $name:ident by $tag:literal {
            $($(#[$variant_meta:meta])* $label:literal => $variant:ident($settings:ty),)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, schemars::JsonSchema, tsify::Tsify)]
        #[serde(tag = $tag)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $label)] $variant($settings),)*
        }

        impl $name {
            /// Every variant's name in an experiment.
            pub const LABELS: &[&str] = &[$($label),*];

            /// The variant's name in an experiment.
            pub fn label(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $label,)*
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                use serde::de::Error;
                let mut settings = serde_json::Map::deserialize(deserializer)?;
                let label = settings.shift_remove($tag).ok_or_else(|| Error::missing_field($tag))?;
                match label.as_str() {
                    $(Some($label) => $crate::tagged::read(settings.into()).map(Self::$variant).map_err(Error::custom),)*
                    _ => Err(Error::custom(format!("{} is {label}, but must be one of {}", $tag, Self::LABELS.join(", ")))),
                }
            }
        }
    };
}

pub(crate) use tagged_enum;

/// Reads `value`, or says which field is wrong and how.
pub(crate) fn read<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|error| error.to_string())
}
