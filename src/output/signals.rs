//! Ctrl-C and its like wait until the files are in place.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

use signal_hook::{consts, flag, low_level::emulate_default_handler};

#[cfg(unix)]
const ENDING: &[i32] = &[consts::SIGINT, consts::SIGTERM, consts::SIGHUP, consts::SIGQUIT];
#[cfg(not(unix))]
const ENDING: &[i32] = consts::TERM_SIGNALS;

/// A signal that comes while this lives ends the process when it is dropped.
pub struct HeldSignals {
    caught: Arc<AtomicUsize>,
    is_over: Arc<AtomicBool>,
}

impl HeldSignals {
    pub fn new() -> io::Result<Self> {
        let held = Self { caught: Arc::default(), is_over: Arc::default() };
        for &signal in ENDING {
            flag::register_usize(signal, held.caught.clone(), signal as usize)?;
            // A handler cannot be taken off again, so it has to end the process itself afterwards.
            flag::register_conditional_default(signal, held.is_over.clone())?;
        }
        Ok(held)
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        self.is_over.store(true, SeqCst);
        if let signal @ 1.. = self.caught.load(SeqCst) {
            _ = emulate_default_handler(signal as i32);
        }
    }
}
