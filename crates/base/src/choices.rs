//! Enums that users write as words.

/// Declares an enum with a word for each value. The first value is its default.
#[macro_export]
macro_rules! choices {
    ($(#[$doc:meta])* $name:ident { $first:ident = $first_word:literal $(, $variant:ident = $word:literal)* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum $name { #[default] $first, $($variant),* }

        impl $name {
            /// Its values, and the words for them.
            pub const ALL: &[Self] = &[Self::$first, $(Self::$variant),*];
            pub const WORDS: &[&str] = &[$first_word, $($word),*];

            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }
    };
}
