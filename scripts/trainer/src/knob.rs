//! TEMPORARY
#[macro_export]
macro_rules! knob {
    ($name:literal, $default:expr) => {{
        static VALUE: std::sync::LazyLock<f32> =
            std::sync::LazyLock::new(|| std::env::var($name).map_or($default as f32, |v| v.parse().unwrap()));
        *VALUE
    }};
}
