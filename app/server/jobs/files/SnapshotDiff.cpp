#include "app/server/jobs/files/SnapshotDiff.h"

#include "models/core/Text.h"
#include "models/core/Units.h"

#include <QFile>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace ty::server {

Result<QString> diffOfSnapshots(const QString& from, const QString& to)
{
    constexpr int timeoutMs = 30'000;
    constexpr int trouble = 2;
    // Through these links, the paths read as they do in git's diffs.
    const QTemporaryDir links;
    if (!QFile::link(from, links.filePath("a")) || !QFile::link(to, links.filePath("b")))
        return Error{ErrorCode::Storage, Tr::tr("The code could not be compared: %1").arg(links.errorString())};
    QProcess diff;
    diff.setWorkingDirectory(links.path());
    diff.setEnvironment({"LC_ALL=C.UTF-8", "PATH=" + qEnvironmentVariable("PATH")});
    diff.start("diff", {"-ruN", "--no-dereference", "-x", ".git", "-x", ".trainyard-*", "a/", "b/"});
    while (diff.bytesAvailable() <= MiB && diff.waitForReadyRead(timeoutMs)) {
    }
    const bool isCut = diff.bytesAvailable() > MiB;
    if (isCut)
        diff.kill();
    diff.waitForFinished(timeoutMs);
    if (!isCut && (diff.error() == QProcess::FailedToStart || diff.exitCode() >= trouble))
        return Error{ErrorCode::Storage, Tr::tr("The code could not be compared: %1")
                                             .arg(QString::fromUtf8(diff.readAllStandardError()).trimmed().left(200))};

    static const QRegularExpression options("^diff -ruN .*? (?=\"?a/)", QRegularExpression::MultilineOption);
    static const QRegularExpression time(R"(^((?:---|\+\+\+) "?[ab]/.*)\t\d{4}-.*$)",
                                         QRegularExpression::MultilineOption);
    const QString text = QString::fromUtf8(diff.read(MiB)).replace(options, "diff ").replace(time, "\\1");
    return isCut ? text + Tr::tr("\ndiff cut off after 1 MiB\n") : text;
}

} // namespace ty::server
