// Match statistics, written to a file.
class StatLogFile extends StatLog
	native;

native final function OpenLog();
native final function CloseLog();
native final function Watermark(string EventString);
native final function GetChecksum(out string Checksum);
native final function FileFlush();
native final function FileLog(string EventString);
