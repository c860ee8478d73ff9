//! Tests of the compiler. Each compiles some source, and checks the tokens, property tags or diagnostics.

mod corpus;
mod errors;
mod imports;
mod support;
mod tokens;
