//! Tests of the compiler. Each compiles some source, and checks the tokens, property tags or diagnostics.

mod corpus;
mod errors;
mod fonts;
mod imports;
mod merging;
mod models;
mod real_models;
mod real_sources;
mod revising;
mod support;
mod tokens;
