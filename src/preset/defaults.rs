//! Structs whose fields are declared with their defaults.

/// Declares a struct and its `Default`. A field is `name: Type = default`, or has its type's own default.
macro_rules! with_defaults {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$mark:meta])* $field_vis:vis $field:ident: $type:ty $(= $default:expr)?,)+
    }) => {
        $(#[$meta])*
        $vis struct $name { $($(#[$mark])* $field_vis $field: $type),+ }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: with_defaults!(@value $($default)?)),+ }
            }
        }
    };
    (@value $default:expr) => { $default };
    (@value) => { Default::default() };
}
pub(crate) use with_defaults;
