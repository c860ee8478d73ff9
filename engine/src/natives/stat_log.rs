//! `StatLog` and `StatLogFile`, which record a match's statistics. All of their natives are stubs.

use wandwork_script::{Native, Str, stub};

use crate::engine::Engine;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    stub!("StatLog", "ExecuteLocalLogBatcher", "keeps no statistics", || ()),
    stub!("StatLog", "ExecuteSilentLogBatcher", "keeps no statistics", || ()),
    stub!("StatLog", "BatchLocal", "keeps no statistics", || ()),
    stub!("StatLog", "ExecuteWorldLogBatcher", "keeps no statistics", || ()),
    stub!("StatLog", "BrowseRelativeLocalURL", "keeps no statistics", || ()),
    stub!("StatLog", "InitialCheck", "keeps no statistics", || ()),
    stub!("StatLog", "LogMutator", "keeps no statistics", || ()),
    stub!("StatLog", "GetPlayerChecksum", "keeps no statistics", || ()),
    stub!("StatLog", "GetGMTRef", "keeps no statistics", || Str::NONE),
    stub!("StatLog", "GetMapFileName", "keeps no statistics", || Str::NONE),
    stub!("StatLogFile", "OpenLog", "keeps no statistics", || ()),
    stub!("StatLogFile", "CloseLog", "keeps no statistics", || ()),
    stub!("StatLogFile", "Watermark", "keeps no statistics", || ()),
    stub!("StatLogFile", "GetChecksum", "keeps no statistics", || ()),
    stub!("StatLogFile", "FileFlush", "keeps no statistics", || ()),
    stub!("StatLogFile", "FileLog", "keeps no statistics", || ()),
];
