//! Logging: through defmt on a board, and to nowhere on the host.

/// Logs at a defmt level, as in `log!(info, "{=u32} sectors", count)`.
macro_rules! log {
    ($level:ident, $format:literal $(, $value:expr)*) => {{
        #[cfg(feature = "defmt")]
        defmt::$level!($format $(, $value)*);
        #[cfg(not(feature = "defmt"))]
        let _ = ($(&$value,)*);
    }};
}

pub(crate) use log;
