use super::*;

record! {
    /// A danger that someone has accepted, with `infragen accept`.
    AcceptedEntry {
        /// The unit whose apply it concerns: region/dc, or global/catalog.
        required unit: String,
        /// The kind of danger.
        required danger: Acceptable,
        /// What it is about, exactly as the refusal names it.
        required subject: String,
    }
}
