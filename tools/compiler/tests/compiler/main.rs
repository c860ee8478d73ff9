//! Source in; tokens, tags or diagnostics out.

mod corpus;
mod errors;
mod imports;
mod support;
mod tokens;
