#include "app/runner/setup/Recipe.h"

#include "app/common/protocol/Masker.h"
#include "app/common/system/Text.h"
#include "app/common/system/Tree.h"
#include "app/runner/setup/Activation.h"
#include "app/runner/setup/Installer.h"
#include "app/runner/setup/SecretMarks.h"
#include "app/runner/transfer/Cache.h"
#include "app/runner/transfer/Leases.h"
#include "app/runner/transfer/Tool.h"

#include <fcntl.h>
#include <set>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <zlib.h>

namespace ty::runner {
namespace {

/// The newest major version of CUDA that the driver runs, such as "12.9" for any driver of CUDA 12, since programs of
/// one major version run on all of its drivers. Empty without a GPU.
std::string cudaOfMachine(const run::Launch& launch)
{
    if (launch.nvidiaSmi.empty())
        return {};
    const ToolResult answer =
        runTool(launch, {{launch.nvidiaSmi, "--query-gpu=index,driver_version,name", "--format=csv,noheader,nounits"}});
    const std::vector<std::string> fields = sys::split(answer.output, ',');
    if (!answer || fields.size() < 2)
        return {};
    const int driver = std::atoi(fields[1].c_str());
    if (driver >= 580)
        return "13.0";
    return driver >= 525 ? "12.9" : "11.8";
}

/// Drops the lines that end in the other build's selector.
std::string selected(const std::string& text, bool hasCuda)
{
    std::string kept;
    for (const std::string& line : sys::split(text, '\n')) {
        if (!line.ends_with(hasCuda ? "# [cpu]" : "# [cuda]"))
            kept += line + '\n';
    }
    return kept;
}

/// All that decides what a project's recipe installs: its text, and that of the files which it refers to.
class RecipeContent {
public:
    explicit RecipeContent(const fs::path& recipe)
    {
        add(recipe);
        add(recipe.parent_path() / ".python-version");
        if (recipe.filename() == "pixi.toml")
            add(recipe.parent_path() / "pixi.lock");
        if (recipe.extension() == ".toml" || recipe.extension() == ".lock")
            addPackage(recipe.parent_path());
    }

    const std::string& text() const { return m_text; }

private:
    void addPackage(const fs::path& folder)
    {
        for (const char* name : {"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"})
            add(folder / name);
    }

    void add(const fs::path& file)
    {
        const sys::File source = sys::File::open(file, O_RDONLY | O_NONBLOCK);
        if (std::error_code absent; !fs::is_regular_file(file, absent) || !m_seen.insert(fs::canonical(file)).second)
            return;
        const std::string content = source.readAt(0, source.size());
        m_text += file.filename().string() + '\0' + content + '\0';
        if (file.extension() != ".txt" && file.extension() != ".in" && file.extension() != ".yml"
            && file.extension() != ".yaml")
            return;
        for (const std::string& line : sys::plainLines(content))
            addReferenceIn(line, file.parent_path());
    }

    /// Such as `-r base.txt`, `-e .[test]` or `./wheels/a.whl`.
    void addReferenceIn(std::string line, const fs::path& folder)
    {
        for (const std::string_view lead :
             {"- ", "--requirement", "--constraint", "--editable", "-r", "-c", "-e", "=", "file:"}) {
            if (line.starts_with(lead))
                line.erase(0, line.find_first_not_of(' ', lead.size()));
        }
        const std::string name = line.substr(0, line.find_first_of("[ ;"));
        std::error_code absent;
        if (name.find_first_of("./") == std::string::npos)
            return;
        if (fs::is_directory(folder / name, absent))
            addPackage(folder / name);
        else
            add(folder / name);
    }

    std::set<fs::path> m_seen;
    std::string m_text;
};

/// Whether the programs are still there. A venv breaks when the Python that it was made from is removed.
bool isUsable(const fs::path& built)
{
    std::error_code absent;
    const fs::path python = built / "env/bin/python";
    return fs::is_directory(built / "env", absent) && (!fs::is_symlink(python, absent) || fs::exists(python, absent));
}

/// A digest of the names and versions of the installed packages. uv and conda write to the environment itself.
std::string inventoryOf(const fs::path& built)
{
    std::error_code absent;
    std::vector<fs::path> folders{built / "env/conda-meta"};
    for (const fs::directory_entry& entry : fs::directory_iterator(built / "env/lib", absent)) {
        if (entry.path().filename().native().starts_with("python"))
            folders.push_back(entry.path() / "site-packages");
    }
    std::set<std::string> names;
    for (const fs::path& folder : folders) {
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
            if (entry.path().extension() == ".dist-info" || entry.path().extension() == ".json")
                names.insert(entry.path().filename());
        }
    }
    uLong sum = 0;
    for (const std::string& name : names)
        sum = ::crc32_z(sum, reinterpret_cast<const Bytef*>(name.c_str()), name.size() + 1);
    return std::to_string(sum);
}

void build(const TransferContext& context, const run::RunFolder& folder, const fs::path& target,
           const std::string& cuda)
{
    const run::Launch& launch = context.launch;
    const fs::path scratch = target / ".scratch";
    fs::create_directories(scratch);
    fs::path recipe = target / "environment.yml";
    if (launch.packages.text.empty())
        recipe = recipeFileOf(launch);
    else if (!sys::writeAtomically(recipe, selected(launch.packages.text, !cuda.empty())))
        sys::throwLastError(recipe);

    const auto prepare = [&] {
        setLaunchVariables(launch, context.secrets.shellVariables);
        restoreOwnSecrets(context.secrets);
        applyJobVariables(context.secrets.variables);
        for (const char* name : {"PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"})
            ::unsetenv(name);
        sys::setVariables({{"RECIPE", recipe},
                           {"TARGET", target},
                           {"SCRATCH", scratch},
                           {"CUDA", cuda},
                           {"PROJECT", launch.ownFolder()},
                           {"TOOLS", launch.cacheFolder + "/.tools"}});
        fs::current_path(recipe.parent_path());
    };
    const sys::File log = sys::File::open(folder.log(), O_WRONLY | O_CREAT | O_APPEND);
    const auto masked = [&context](const std::string& text) { return run::Masker::apply(context.secrets.masks, text); };
    const std::string activity = "Building " + sys::inQuotes(launch.packages.recipe) + ". ";
    install({buildScript, prepare, [&](const std::string& line) { sys::writeAll(log.fd(), masked(line)); },
             [&](const std::string& step) { context.progress(activity + masked(step) + '.', -1); }});
    sys::removeTree(scratch);
}

} // namespace

fs::path recipeFileOf(const run::Launch& launch)
{
    const fs::path atStart = fs::path(launch.workdir) / launch.packages.recipe;
    return fs::exists(atStart) ? atStart : fs::path(launch.ownFolder()) / launch.packages.recipe;
}

void provideEnvironment(const TransferContext& context, const run::RunFolder& folder)
{
    const run::Packages& packages = context.launch.packages;
    if (packages.text.empty() && !fs::is_regular_file(recipeFileOf(context.launch)))
        throw std::runtime_error("the job's code has no such file");
    const std::string cuda = cudaOfMachine(context.launch);
    utsname system = {};
    ::uname(&system);
    const std::string content =
        packages.text.empty() ? RecipeContent(recipeFileOf(context.launch)).text() : packages.text;

    const std::string name = sys::inQuotes(packages.recipe);
    // The cache's own path counts too, since an environment that was moved with its data folder is broken.
    CacheEntry entry(context, "Environment " + packages.recipe,
                     content + '\n' + cuda + '\n' + system.machine + '\n'
                         + fs::weakly_canonical(context.launch.cacheFolder).string(),
                     "Waiting for another job's build of the environment " + name + '.');
    const bool isThere = !entry.folder().empty() && isUsable(entry.folder());
    if (!isThere || inventoryOf(entry.folder()) != entry.version()) {
        if (isThere)
            context.note(run::EventType::Notice,
                         "A job has changed the packages of the environment " + name + ", so it is built again.");
        const fs::path target = entry.beginInPlace(folder);
        try {
            build(context, folder, target, cuda);
        } catch (const std::exception&) {
            sys::removeTree(target);
            throw;
        }
        entry.adopt(target, inventoryOf(target));
        context.note(run::EventType::Notice,
                     "Built the environment " + name + (cuda.empty() ? " for the CPU." : " for CUDA."));
    }
    Leases(context.launch).take(entry.folder(), folder);
    fs::create_directories(packages.folder);
    fs::remove(packages.built());
    fs::create_directory_symlink(entry.folder(), packages.built());
}

} // namespace ty::runner
