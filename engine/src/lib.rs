//! The running game: actors, systems and schedulers.
