#include "models/snapshot/Project.h"

#include "models/core/Paths.h"
#include "models/domain/launch/CommandLine.h"
#include "models/snapshot/GitRecord.h"

#include <QDir>

#include <filesystem>

namespace ty {
namespace {

/// The first program file that the command names and that exists, unless it is part of an installed package.
QString scriptOf(const JobSpec& spec, const QString& folder)
{
    for (const CommandWord& word : wordsOf(spec)) {
        const QString path = absolutePath(word.value, folder);
        if (isCodeName(path) && !path.contains("-packages/") && !path.contains("/.") && QFileInfo(path).isFile())
            return path;
    }
    return {};
}

/// For a job that will start in another folder than this one.
void anchorPaths(JobSpec& spec, const QString& folder)
{
    const auto anchor = [&folder](QString& word) {
        const qsizetype start = word.indexOf('=') + 1;
        const QString path = word.sliced(start);
        if ((path.contains('.') || path.contains('/')) && QFileInfo::exists(folder + '/' + path))
            word = word.first(start) + absolutePath(path, folder);
    };
    std::ranges::for_each(spec.command.arguments, anchor);
    for (Parameter& parameter : spec.parameters)
        std::ranges::for_each(parameter.values, anchor);
}

} // namespace

bool isNoProject(const QString& folder)
{
    namespace fs = std::filesystem;
    std::error_code absent;
    const bool isShared =
        (fs::status(folder.toStdString(), absent).permissions() & fs::perms::sticky_bit) != fs::perms::none;
    return holdsOwnHome(folder) || (isShared && !absent && !QDir(folder).exists(".git"));
}

QString projectAbove(const QString& folder)
{
    // A repository of dotfiles in the home is not the project of all that lies there.
    if (const QString repository = repositoryOf(folder); !repository.isEmpty() && !isNoProject(repository))
        return repository;
    for (QDir above(folder); !isNoProject(above.path());) {
        if (above.exists("pyproject.toml") || above.exists("setup.py"))
            return above.path();
        if (!above.cdUp())
            break;
    }
    const QFileInfo own(folder);
    const bool isPart = (own.fileName() == "src" || own.fileName() == "scripts") && !isNoProject(own.path());
    return isPart ? own.path() : folder;
}

JobSpec withProject(JobSpec spec, const JobSpec& resolved, const QString& folder)
{
    const QString script = scriptOf(resolved, folder);
    const QString startupFile = absolutePath(resolved.startupFile, folder);
    QString start = folder;
    spec.code = projectAbove(folder);
    if (!script.isEmpty() && !liesIn(script, spec.code.folder())) {
        const QString other = projectAbove(QFileInfo(script).path());
        if (liesIn(folder, other)) {
            spec.code = other;
        } else if (QDir(other).exists(".git") || script == startupFile || isNoProject(folder)) {
            anchorPaths(spec, folder);
            spec.code = other;
            start = other;
        }
    }

    // A program beside the project, such as `../venv/bin/python`, is not in the job's copy.
    if (const QString program = spec.command.arguments.value(0); program.startsWith("../")) {
        const QString path = absolutePath(program, folder);
        if (!liesIn(path, spec.code.folder()))
            spec.command.arguments.first() = path;
    }

    const QDir root(spec.code.folder());
    if (spec.startIn.isEmpty() && start != spec.code.folder())
        spec.startIn = root.relativeFilePath(start);
    if (const QString inCode = root.relativeFilePath(startupFile);
        !startupFile.isEmpty() && inCode != resolved.startupFile)
        spec.startupFile = liesIn(startupFile, spec.code.folder()) ? inCode : startupFile;
    for (qsizetype i = 0; spec.link && i < spec.link->size(); ++i)
        (*spec.link)[i] = root.relativeFilePath(absolutePath(spec.link->at(i), folder));
    return spec;
}

} // namespace ty
