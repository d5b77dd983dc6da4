//! The real-stack suite, one module a topic. Start it with `tests/stack/run`.

mod stand_in;
