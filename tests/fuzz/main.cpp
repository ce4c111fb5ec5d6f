// fuzz-parsers --TARGET FOLDER...
//
// In the `fuzz` preset this is a libFuzzer program. In the others it gives the target each file of the folders once.

#include "tests/fuzz/Targets.h"

#include <QDir>
#include <QMap>

namespace {

using Target = void (*)(const QByteArray&);

Target targetNamed(const QString& option)
{
    using namespace ty::fuzz;
    const QMap<QString, Target> targets{{"--job-file", jobFile},         {"--units", units},
                                        {"--prototxt", prototxt},        {"--terminal-escapes", terminalEscapes},
                                        {"--log-patterns", logPatterns}, {"--event-file", eventFile},
                                        {"--slurm-output", slurmOutput}, {"--run-folder", runFolder}};
    if (!targets.contains(option))
        qFatal("The first argument must be one of %s", qPrintable(targets.keys().join(' ')));
    return targets[option];
}

} // namespace

#ifdef TRAINYARD_LIBFUZZER

static Target chosen = nullptr;

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments)
{
    chosen = targetNamed(*count > 1 ? (*arguments)[1] : "");
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t count)
{
    chosen(QByteArray(bytes, static_cast<qsizetype>(count)));
    return 0;
}

#else

int main(int count, char** arguments)
{
    const Target target = targetNamed(count > 1 ? arguments[1] : "");
    int given = 0;
    for (int i = 2; i < count; ++i) {
        for (const QFileInfo& entry : QDir(arguments[i]).entryInfoList(QDir::Files)) {
            qInfo("%s", qPrintable(entry.filePath()));
            QFile file(entry.filePath());
            ty::fuzz::require(file.open(QIODevice::ReadOnly));
            target(file.readAll());
            ++given;
        }
    }
    return given > 0 ? 0 : 1;
}

#endif
