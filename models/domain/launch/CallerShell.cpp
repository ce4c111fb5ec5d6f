#include "models/domain/launch/CallerShell.h"

#include "models/domain/spec/Secrets.h"

#include <QDir>
#include <QRegularExpression>

namespace ty {
namespace {

QString valueIn(const QStringList& variables, const QString& name)
{
    for (const QString& variable : variables) {
        if (variable.startsWith(name + '='))
            return variable.sliced(name.size() + 1);
    }
    return {};
}

/// As if the shell had deactivated its venv and its conda environment.
QStringList deactivated(QStringList variables)
{
    static const QRegularExpression ofActivation(
        R"(^(PATH|VIRTUAL_ENV\w*|CONDA_(PREFIX\w*|DEFAULT_ENV|SHLVL|PROMPT_MODIFIER)|PYTHONHOME)=)");
    QStringList path = valueIn(variables, "PATH").split(':', Qt::SkipEmptyParts);
    for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
        const QString prefix = valueIn(variables, name);
        path.removeIf([&prefix](const QString& folder) {
            return !prefix.isEmpty() && QDir::cleanPath(folder) == QDir::cleanPath(prefix + "/bin");
        });
    }
    variables.removeIf([](const QString& variable) { return variable.contains(ofActivation); });
    if (!path.isEmpty())
        variables << "PATH=" + path.join(':');
    return variables;
}

} // namespace

QStringList withoutSession(const QStringList& variables)
{
    static const QRegularExpression ofSession(
        R"(^(_|PWD|OLDPWD|SHLVL|HOME|USER|LOGNAME|HOSTNAME|MAIL|MOTD_SHOWN|PS\d|PROMPT_COMMAND|LINES|COLUMNS)"
        R"(|(COLOR)?TERM(_\w+|CAP)?|LS_COLORS|LESS\w*|STY|WINDOW(ID|PATH)?|TMUX\w*|SSH_\w+|GPG_(TTY|AGENT_INFO))"
        R"(|(WAYLAND_)?DISPLAY|XAUTHORITY|SESSION_MANAGER|DESKTOP_\w+|DBUS_\w+|GDMSESSION|(GNOME|KDE|KONSOLE|VTE)_\w+)"
        R"(|XDG_(SESSION_\w+|SEAT\w*|VTNR|CURRENT_DESKTOP|RUNTIME_DIR|ACTIVATION_TOKEN)|VSCODE_\w+|SUDO_\w+)"
        R"(|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|NOTIFY_SOCKET|(SLURMD?|SRUN|PMIX?)_\w+)"
        R"(|_?TRAINYARD_\w+|CUDA_(VISIBLE_DEVICES|DEVICE_ORDER))=)");
    // A job that submits another must not pass its own place among its tasks on.
    static const QRegularExpression ofTask(
        R"(^((LOCAL_|NODE_|GROUP_)?(RANK|WORLD_SIZE)|MASTER_(ADDR|PORT)|TF_CONFIG|(GLOO|NCCL)_SOCKET_IFNAME)"
        R"(|(PET|TORCHELASTIC|DMLC|PADDLE|OMPI|PRTE)_\w+)=)");
    const bool isInJob = !valueIn(variables, "TRAINYARD_JOB_ID").isEmpty();
    QStringList kept = variables;
    kept.removeIf([isInJob](const QString& variable) {
        const bool isRunners = variable.startsWith("BASH_ENV=") && variable.endsWith("/shell/hooks.bash");
        return variable.indexOf('=') < 1 || isRunners || variable.contains(ofSession)
               || (isInJob && variable.contains(ofTask));
    });
    return kept;
}

CallerShell portablePart(const CallerShell& shell)
{
    static const QRegularExpression setting(
        R"(^((\w+_)?SEED|PYTHON(HASHSEED|WARNINGS|FAULTHANDLER)|DEBUG|LR|LEARNING_RATE|EPOCHS|BATCH_SIZE)"
        R"(|CUDA_LAUNCH_BLOCKING|CUBLAS_WORKSPACE_CONFIG|NCCL_DEBUG\w*|(OMP|MKL|OPENBLAS|NUMEXPR)_NUM_THREADS)"
        R"(|(WANDB|MLFLOW|COMET|HF|TRANSFORMERS|TOKENIZERS|DATASETS|ACCELERATE|HYDRA|TQDM|(PY)?TORCH|TORCHDYNAMO)"
        R"(|TF|KERAS|JAX|XLA)_\w+)\z)");
    static const QRegularExpression ofMachine(
        R"(^(TF_CONFIG|TORCH_CUDA_ARCH_LIST)\z|_(DIR|PATH|HOME|CACHE|FILE|URI)\z)");
    static const QRegularExpression pathOrAddress(R"([/@]|^[~.])");
    CallerShell portable;
    for (const QString& variable : shell.variables) {
        const QString name = variable.section('=', 0, 0);
        const QString value = variable.section('=', 1);
        if (name.contains(setting) && !name.contains(ofMachine) && !namesSecret(name)
            && secretsIn(name, value).isEmpty() && !value.contains(pathOrAddress))
            portable.variables << variable;
    }
    return portable;
}

std::optional<Environment> activeEnvironment(const CallerShell& shell)
{
    for (const QString& folder : valueIn(shell.variables, "PATH").split(':')) {
        for (const auto& [name, kind] :
             {std::pair("VIRTUAL_ENV", EnvironmentKind::Venv), std::pair("CONDA_PREFIX", EnvironmentKind::Conda)}) {
            const QString prefix = QDir::cleanPath(valueIn(shell.variables, name));
            if (!prefix.isEmpty() && QDir::cleanPath(folder) == prefix + "/bin")
                return Environment{{}, kind, prefix};
        }
    }
    return std::nullopt;
}

JobSpec withShellSettled(JobSpec spec, bool hasChosenEnvironment, bool sharesDisk)
{
    if (!spec.shell || spec.shell->variables.isEmpty())
        return spec;
    const std::optional<Environment> active = activeEnvironment(*spec.shell);
    if (!sharesDisk || spec.isInContainer())
        spec.shell = portablePart(*spec.shell);
    else if (active && !hasChosenEnvironment)
        spec.environment = active;
    else if (active && active->path != spec.environment.value_or(Environment{}).path)
        spec.shell->variables = deactivated(spec.shell->variables);

    if (spec.shell == CallerShell{})
        spec.shell.reset();
    return spec;
}

} // namespace ty
