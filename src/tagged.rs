//! Enums that are written as `{ tag: "variant", …settings }`, with errors that name the setting.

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
                let settings = settings.into();
                match label.as_str() {
                    $(Some($label) => $crate::json::read(&settings).map(Self::$variant).map_err(Error::custom),)*
                    _ => Err(Error::custom(format!("{} is {label}, but must be one of {}", $tag, Self::LABELS.join(", ")))),
                }
            }
        }
    };
}

pub(crate) use tagged_enum;
