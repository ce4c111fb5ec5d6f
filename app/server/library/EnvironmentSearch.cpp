#include "app/server/library/EnvironmentSearch.h"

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
    static const QRegularExpression notable(
        R"(^(torch|torchvision|tensorflow|jax|transformers|lightning|mxnet|paddlepaddle|hydra_core|numpy))"
        R"((?:_cpu|_gpu|_cu\d+)?-([\d.]*\d).*\.(?:dist|egg)-info$)");
    if (environment.kind == EnvironmentKind::Container || environment.path.isEmpty())
        return {};
    const QString prefix =
        environment.kind == EnvironmentKind::Host ? environment.path.section('/', 0, -2) : environment.path;

    QStringList parts;
    for (const QString& name : account.list(prefix + "/lib").filter(python)) {
        // The last one: conda adds `python3.1` as a link to `python3.12`.
        parts = {"Python " + python.match(name).captured(1)};
        for (const QString& folder : {"/lib/" + name + "/site-packages", QString("/lib/python3/dist-packages"),
                                      "/local/lib/" + name + "/dist-packages"}) {
            for (const QString& package : account.list(prefix + folder).filter(notable))
                parts << QString(package).replace(notable, "\\1 \\2");
        }
    }
    if (account.inspect(prefix + "/bin/caffe").isExecutable)
        parts << "caffe";
    parts.removeDuplicates();
    // Frameworks first, since a card has room for only a few.
    std::ranges::stable_partition(
        parts, [](const QString& part) { return !part.startsWith("numpy") && !part.startsWith("hydra"); });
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
        if (!found.kind || known.contains(found.path))
            continue;
        found.name = library.freeNameFor(LibraryKind::Environment, found.name);
        library.items << LibraryItem{
            .kind = LibraryKind::Environment, .name = found.name, .spec = {.environment = found}};
    }
    return library.items.sliced(before);
}

} // namespace ty::server
