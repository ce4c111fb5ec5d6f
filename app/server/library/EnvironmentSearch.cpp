#include "app/server/library/EnvironmentSearch.h"

#include "app/server/library/FirstLibrary.h"
#include "models/domain/library/Packages.h"
#include <QDir>
#include <QRegularExpression>

namespace ty::server {
namespace {

constexpr qsizetype mostFolders = 200;

QStringList foldersIn(const Account& account, const QString& parent)
{
    QStringList paths;
    for (const QString& name : account.list(parent)) {
        if (const QString path = parent + '/' + name;
            !name.startsWith('.') && account.inspect(path).kind == PathInfo::Kind::Folder)
            paths << path;
    }
    return paths.mid(0, mostFolders);
}

QStringList candidateFolders(const Account& account)
{
    const QString home = account.home();
    QStringList folders =
        QString::fromUtf8(account.readSmallFile(home + "/.conda/environments.txt")).split('\n', Qt::SkipEmptyParts);
    QStringList condaRoots{"/opt/conda"};
    for (const char* name :
         {"miniforge3", "mambaforge", "miniconda3", "anaconda3", "micromamba", ".local/share/mamba", ".conda"})
        condaRoots << home + '/' + name;
    for (const QString& root : std::as_const(condaRoots))
        folders << root << foldersIn(account, root + "/envs");
    for (const char* name : {".virtualenvs", ".venvs", "venvs", ".local/share/virtualenvs",
                             ".cache/pypoetry/virtualenvs", ".pyenv/versions"})
        folders << foldersIn(account, home + '/' + name);

    QStringList projects = foldersIn(account, home);
    for (const char* name : {"projects", "Projects", "code", "src", "work", "git", "repos"})
        projects << foldersIn(account, home + '/' + name);
    folders << home + "/.venv";
    for (const QString& project : std::as_const(projects))
        folders << project << project + "/.venv" << project + "/venv";
    for (QString& folder : folders)
        folder = QDir::cleanPath(folder.trimmed());
    folders.removeDuplicates();
    return folders;
}

} // namespace

QStringList softwareIn(const Account& account, const Environment& environment)
{
    static const QRegularExpression python(R"(^python(\d\.\d+)$)");
    static const QRegularExpression installed(
        R"(^([\w.]+?)(?:_cpu|_gpu|_cu\d+|_headless)?-([\d.]*\d).*\.(?:dist|egg)-info$)");
    if (environment.kind == EnvironmentKind::Recipe) {
        const auto ready = std::ranges::find(builtInItems(), environment.recipe, [](const LibraryItem& item) {
            return item.spec.environment.value_or(Environment{}).recipe;
        });
        return environment.isReady() && ready != builtInItems().end() ? ready->software : QStringList();
    }
    QString prefix = environment.path;
    if (environment.kind == EnvironmentKind::Host)
        prefix = prefix.isEmpty() ? account.findProgram("python3").section('/', 0, -3) : prefix.section('/', 0, -2);
    if (environment.kind == EnvironmentKind::Container || prefix.isEmpty())
        return {};

    QStringList parts;
    for (const QString& name : account.list(prefix + "/lib").filter(python)) {
        // The last one: conda adds `python3.1` as a link to `python3.12`.
        parts = {"Python " + python.match(name).captured(1)};
        QStringList folders{prefix + "/lib/" + name + "/site-packages", prefix + "/lib/python3/dist-packages",
                            prefix + "/local/lib/" + name + "/dist-packages"};
        if (environment.kind != EnvironmentKind::Venv) // Where `pip install --user` puts them.
            folders << account.home() + "/.local/lib/" + name + "/site-packages";
        for (const QString& folder : std::as_const(folders)) {
            for (const QString& entry : account.list(folder)) {
                const QRegularExpressionMatch match = installed.match(entry);
                if (const QString package = match.captured(1).toLower(); knownPackages().contains(package))
                    parts << package + ' ' + match.captured(2);
            }
        }
    }
    if (account.inspect(prefix + "/bin/caffe").isExecutable)
        parts << "caffe";
    parts.removeDuplicates();
    // Frameworks first, since a card has room for only a few.
    std::ranges::stable_sort(parts, {},
                             [](const QString& part) { return knownPackages().indexOf(part.section(' ', 0, 0)); });
    return parts;
}

QList<LibraryItem> newEnvironments(const Account& account, Library library)
{
    const auto exists = [&account](const QString& path) {
        return account.inspect(path).kind != PathInfo::Kind::Missing;
    };
    QStringList known;
    for (const LibraryItem& item : library.ofKind(LibraryKind::Environment))
        known << item.spec.environment->path;

    const qsizetype before = library.items.size();
    for (const QString& folder : candidateFolders(account)) {
        Environment found{folder.section('/', -1), {}, folder};
        if (found.name == ".venv" || found.name == "venv")
            found.name = folder.section('/', -2, -2);
        if (exists(folder + "/conda-meta"))
            found.kind = EnvironmentKind::Conda;
        else if (exists(folder + "/pyvenv.cfg"))
            found.kind = EnvironmentKind::Venv;
        else if (folder.contains("/.pyenv/versions/") && exists(folder + "/bin/python"))
            found = {"pyenv-" + found.name, EnvironmentKind::Host, folder + "/bin"};
        if (!found.kind || known.contains(found.path) || folder.startsWith(account.storage().cache() + '/'))
            continue;
        found.name = library.freeNameFor(LibraryKind::Environment, found.name);
        library.items << LibraryItem{
            .kind = LibraryKind::Environment, .name = found.name, .spec = {.environment = found}};
    }
    return library.items.sliced(before);
}

} // namespace ty::server
