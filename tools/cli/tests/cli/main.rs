//! The executable, run as a user runs it.

mod arena;
mod audit;
mod base;
mod compile;
mod corpus;
mod demo;
mod desktop;
mod disc;
mod doctor;
mod game_profiles;
mod gamepad;
mod import;
mod inspect;
mod listed_files;
mod moments;
mod outputs;
mod playthrough;
mod profile;
mod released;
mod replays;
mod running;
mod schedulers;
mod support;
mod trace;
mod view;
