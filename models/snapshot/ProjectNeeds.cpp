#include "models/snapshot/ProjectNeeds.h"

#include "models/core/Paths.h"
#include "models/core/Text.h"
#include "models/domain/launch/CommandLine.h"
#include "models/domain/library/Packages.h"

#include <QDir>
#include <QRegularExpression>
#include <QTextStream>

namespace ty {
namespace {

constexpr qsizetype mostModules = 200;

QString sourceTextOf(const QString& path)
{
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly))
        return {};
    return QTextStream(&file).read(MiB);
}

/// Only the imports at the margin, since an indented one is often optional. `from a import b` gives `a` and `a.b`.
QStringList modulesImportedBy(const QString& source)
{
    static const QRegularExpression longText(R"(("{3}|'{3})[\s\S]*?\1)");
    static const QRegularExpression statement(R"(^(?:from +([\w.]+) +)?import +\(?\s*([\w., ]+))",
                                              QRegularExpression::MultilineOption);
    QStringList modules;
    for (const QRegularExpressionMatch& match : statement.globalMatch(QString(source).remove(longText))) {
        QString parent = match.captured(1);
        if (!parent.isEmpty())
            modules << parent;
        if (!parent.isEmpty() && !parent.endsWith('.'))
            parent += '.';
        for (const QString& name : match.captured(2).split(',', Qt::SkipEmptyParts))
            modules << parent + name.trimmed().section(' ', 0, 0);
    }
    return modules;
}

/// Empty if the module is not the project's own.
QString fileOfModule(QString module, const QString& importer, QStringList roots)
{
    if (module.startsWith('.')) {
        QDir package = QFileInfo(importer).dir();
        for (module.remove(0, 1); module.startsWith('.'); module.remove(0, 1))
            package.cdUp();
        roots = QStringList{package.path()};
    }
    for (const QString& root : std::as_const(roots)) {
        for (const char* ending : {".py", "/__init__.py"}) {
            if (const QString file = root + '/' + QString(module).replace('.', '/') + ending; QFileInfo::exists(file))
                return QDir::cleanPath(file);
        }
    }
    return {};
}

QStringList packagesImportedBy(const JobSpec& spec, const QString& top)
{
    static const QHash<QString, QString> ofLauncher{{"torchrun", "torch"},      {"accelerate", "accelerate"},
                                                    {"deepspeed", "deepspeed"}, {"yolo", "ultralytics"},
                                                    {"caffe", "caffe"},         {"horovodrun", "horovod"}};
    const QString start = spec.startFolder(top);
    QStringList roots{start, top, top + "/src"};
    QStringList files;
    QStringList packages;
    for (const CommandWord& word : wordsOf(spec)) {
        packages << ofLauncher.value(word.value);
        if (word.option == "-m") {
            files << fileOfModule(word.value, {}, roots) << fileOfModule(word.value + ".__main__", {}, roots);
        } else if (word.value.endsWith(".py")) {
            files << absolutePath(word.value, start);
            roots.prepend(QFileInfo(files.last()).path());
        } else if (word.value.endsWith(".prototxt")) {
            packages << "caffe";
        }
    }
    for (qsizetype i = 0; i < std::min(files.size(), mostModules); ++i) {
        for (const QString& module : modulesImportedBy(sourceTextOf(files[i]))) {
            const QString name = module.section('.', 0, 0);
            const QString own = fileOfModule(module, files[i], roots);
            if (!own.isEmpty() && !files.contains(own))
                files << own;
            if (own.isEmpty() && fileOfModule(name, files[i], roots).isEmpty())
                packages << packageOfModule(name);
        }
    }
    // pip would bring these a torch of its own, with CUDA's libraries on any machine.
    for (const char* name : {"ultralytics", "stable_baselines3", "timm", "torchvision", "deepspeed", "diffusers"}) {
        if (packages.contains(name))
            packages << "torch";
    }
    packages.removeAll(QString());
    packages.removeDuplicates();
    return packages;
}

/// Many a `pyproject.toml` only sets up a formatter.
bool listsPackages(const QString& file)
{
    static const QRegularExpression dependencies(
        R"(^\s*dependencies\s*=|^\[tool\.poetry\.dependencies\]|^dynamic\s*=.*dependencies)",
        QRegularExpression::MultilineOption);
    if (file.endsWith("/pyproject.toml"))
        return sourceTextOf(file).contains(dependencies);
    return QFileInfo(file).isFile();
}

} // namespace

ProjectNeeds ProjectNeeds::of(const JobSpec& spec)
{
    const QString top = spec.code.as<LocalPath>() ? spec.code.folder() : spec.workdir;
    if (!isAbsolute(top))
        return {};
    ProjectNeeds needs{packagesImportedBy(spec, top)};
    const QString script =
        spec.startupFile.isEmpty() ? QString() : absolutePath(spec.startupFile, spec.startFolder(top));
    for (const QString& folder : {script.isEmpty() ? top : QFileInfo(script).path(), spec.startFolder(top), top}) {
        for (const char* name : recipeFileNames) {
            if (const QString file = folder + '/' + name; liesIn(file, top) && listsPackages(file))
                needs.recipes << QDir(top).relativeFilePath(file);
        }
    }
    needs.recipes.removeDuplicates();
    const QString listed = sourceTextOf(top + '/' + needs.recipes.value(0)).toLower().replace('-', '_');
    std::ranges::copy_if(needs.packages, std::back_inserter(needs.unlisted),
                         [&listed](const QString& name) { return !listed.contains(name); });
    needs.isUnpinned = needs.recipes.value(0).endsWith(".txt")
                       && !listed.contains(QRegularExpression("==|<|~=|@|^_", QRegularExpression::MultilineOption));
    if (QFileInfo::exists(top + "/.venv/pyvenv.cfg"))
        needs.venv = top + "/.venv";
    return needs;
}

std::optional<Environment> ProjectNeeds::environmentIn(const Library& library, const JobSpec& spec) const
{
    if (!venv.isEmpty() && !spec.isOnCluster() && !packages.isEmpty())
        return Environment{.kind = EnvironmentKind::Venv, .path = venv};
    const QString recipe = library.capabilitiesOf(spec.cluster).needsContainer ? QString() : recipes.value(0);
    const bool isLocked = recipe.endsWith("uv.lock") || recipe.endsWith("pixi.toml");
    const std::optional<Environment> own = library.environmentWith(spec.project, packages, spec.cluster);
    if (own && !isLocked && (!spec.isOnCluster() || own->locations.contains(spec.cluster)))
        return own;
    // PyPI's torch has gigabytes of CUDA libraries on any machine, and a ready environment only where they are of use.
    std::optional<Environment> ready = library.readyEnvironmentFor(packages, spec.cluster);
    if (ready && isUnpinned && packages.contains("torch")) {
        ready->pip << "-r " + QDir(spec.startFolder("/")).relativeFilePath('/' + recipes.first());
        return ready;
    }
    if (!recipe.isEmpty())
        return Environment{
            .kind = EnvironmentKind::Recipe, .recipe = recipe, .pip = isLocked ? QStringList() : unlisted};
    return ready;
}

} // namespace ty
