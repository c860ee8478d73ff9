//! Source in; tokens, tags or diagnostics out.

mod corpus;
mod support;
