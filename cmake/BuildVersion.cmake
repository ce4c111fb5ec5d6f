# Writes OUTPUT, the source that names this build. It runs at every build, and changes the file only after a commit.

execute_process(COMMAND git -C ${SOURCE} log -1 --abbrev=7 --date=format:%Y%m%d --format=+%cd.g%h
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
namespace ty {
extern const char* const buildVersion = "@VERSION@@commit@";
}
]])
