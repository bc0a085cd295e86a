//! Enums that index arrays.

/// Declares an enum whose values number from zero, so arrays indexed by it need no bounds check.
macro_rules! indexed_enum {
    ($(#[$meta:meta])* $name:ident[$count:literal]: $($variant:ident)*) => {
        $(#[$meta])*
        #[allow(missing_docs)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum $name { $($variant),* }

        impl $name {
            /// Every value, in index order.
            pub const ALL: [Self; $count] = [$(Self::$variant),*];

            /// The value with this index, if there is one.
            #[inline(always)]
            #[allow(unsafe_code)]
            pub const fn from_index(index: usize) -> Option<Self> {
                if index >= $count {
                    return None;
                }
                // SAFETY: the variants are the bytes below the count. A match may compile to a jump, and `ALL` to a
                // load; either slows a search by 3%.
                Some(unsafe { std::mem::transmute::<u8, Self>(index as u8) })
            }

            /// The position of this value in [`Self::ALL`].
            #[inline(always)]
            pub const fn index(self) -> usize {
                self as usize
            }
        }

        impl<T> std::ops::Index<$name> for [T; $count] {
            type Output = T;

            #[inline(always)]
            fn index(&self, index: $name) -> &T {
                &self[index as usize]
            }
        }

        impl<T> std::ops::IndexMut<$name> for [T; $count] {
            #[inline(always)]
            fn index_mut(&mut self, index: $name) -> &mut T {
                &mut self[index as usize]
            }
        }
    };
}
pub(crate) use indexed_enum;
