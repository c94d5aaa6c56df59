//! Declares settings that are tables, or one of a few words.

/// Declares a struct whose fields are keys with defaults. A field after `..` is a table whose keys count as this
/// one's own. Fields after a `;` are not keys.
macro_rules! table {
    (
        $(#[$meta:meta])* pub struct $name:ident {
            $($field:ident: $kind:ty = $default:expr,)*
            $(.. $inner:ident: $inner_kind:ty,)?
            $(; $($(#[$extra_meta:meta])* pub $extra:ident: $extra_kind:ty,)*)?
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $(pub $field: $kind,)*
            $(pub $inner: $inner_kind,)?
            $($($(#[$extra_meta])* pub $extra: $extra_kind,)*)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* $($inner: Default::default(),)? $($($extra: Default::default(),)*)? }
            }
        }

        const _: () = {
            use $crate::value::{Fault, Outcome, Setting, Value, as_table, key};

            impl $name {
                pub const KEYS: &[&str] = &[$(key(stringify!($field))),*];

                fn unknown_key(name: &str) -> Fault {
                    Fault::unknown_key(name, &[Self::KEYS, $(<$inner_kind>::KEYS)?].concat())
                }

                fn table_of(values: Vec<Option<Value>>, inner: Vec<Option<Value>>) -> Option<Value> {
                    let own = Self::KEYS.iter().zip(values).filter_map(|(key, value)| Some((key.to_string(), value?)));
                    let inner = inner.into_iter().flatten().flat_map(|table| table.as_table().cloned()).flatten();
                    Some(Value::Table(own.chain(inner).collect()))
                }
            }

            impl Setting for $name {
                fn value(&self) -> Option<Value> {
                    Self::table_of(vec![$(self.$field.value()),*], vec![$(self.$inner.value())?])
                }

                fn essential(&self) -> Option<Value> {
                    let default = Self::default();
                    let values = vec![$(self.$field.essential().filter(|_| self.$field != default.$field)),*];
                    Self::table_of(values, vec![$(self.$inner.essential())?])
                }

                fn assign(&mut self, value: &Value) -> Outcome {
                    for (name, item) in as_table(value)? {
                        match name.as_str() {
                            $(name if name == key(stringify!($field)) => {
                                self.$field.assign(item).map_err(|fault| fault.under(name))?
                            })*
                            $(name if <$inner_kind>::KEYS.contains(&name) => {
                                self.$inner.assign(&$crate::value::entry(name, item.clone()))?
                            })?
                            _ => return Err(Self::unknown_key(name)),
                        }
                    }
                    Ok(())
                }

                fn choices(path: &[&str]) -> Outcome<Vec<Value>> {
                    match path {
                        [] => Ok(Vec::new()),
                        $([name, rest @ ..] if *name == key(stringify!($field)) => {
                            <$kind>::choices(rest).map_err(|fault| fault.under(name))
                        })*
                        $([name, ..] if <$inner_kind>::KEYS.contains(name) => <$inner_kind>::choices(path),)?
                        [name, ..] => Err(Self::unknown_key(name)),
                    }
                }
            }
        };
    };
}
pub(crate) use table;

/// A field's name without the `r#` of a keyword.
pub(crate) const fn key(field: &str) -> &str {
    if let [b'r', b'#', ..] = field.as_bytes() { field.split_at(2).1 } else { field }
}

/// Makes settings of enums that have `ALL` and `WORDS`.
macro_rules! words {
    ($($name:ty),*) => {$(
        const _: () = {
            use $crate::value::{Outcome, Setting, Value, word};

            impl Setting for $name {
                fn value(&self) -> Option<Value> {
                    Some(self.word().into())
                }

                fn assign(&mut self, value: &Value) -> Outcome {
                    *self = Self::ALL[word(value, Self::WORDS)?];
                    Ok(())
                }

                fn choices(path: &[&str]) -> Outcome<Vec<Value>> {
                    f64::choices(path)?;
                    Ok(Self::WORDS.iter().map(|&word| word.into()).collect())
                }
            }
        };
    )*};
}
pub(crate) use words;

/// Declares an enum that is written as one of a few words. The first is its default.
macro_rules! choices {
    ($(#[$doc:meta])* $name:ident { $($variants:tt)* }) => {
        shadelab_base::choices!($(#[$doc])* $name { $($variants)* });
        $crate::value::words!($name);
    };
}
pub(crate) use choices;
