#include "models/domain/spec/JobFields.h"

#include "models/domain/spec/LifeCycleKeys.h"
#include "models/domain/spec/SpecParts.h"

#include <QDir>
#include <QProcess>

namespace ty {
namespace {

/// A part that is a map with keys of its own.
template <class Part>
Key<JobSpec> mapKey(const QString& key, std::optional<Part> JobSpec::* member, const QList<Key<Part>>& table,
                    const QString& example)
{
    return optionalKey(
        key, member, [=](const FieldReader& in) { return readMap(in, table, example); },
        [=](const Part& part) { return writeKeys(table, part); });
}

/// As listKey(), but an empty list differs from an absent key.
template <class Item, class Read, class Write>
Key<JobSpec> optionalListKey(const QString& key, std::optional<QList<Item>> JobSpec::* member, Read read, Write write)
{
    return optionalKey(
        key, member, [read](const FieldReader& in) { return in.listOf<Item>(read); },
        [write](const QList<Item>& items) { return DocumentNode::listOf(items, write); });
}

Command readCommand(const FieldReader& in)
{
    if (in.node().kind == DocumentNode::Kind::List)
        return {.arguments = in.texts()};
    return {.script = in.text()};
}

DocumentNode writeCommand(const Command& command)
{
    if (command.isEmpty())
        return {};
    return command.arguments.isEmpty() ? DocumentNode::of(command.script) : DocumentNode::list(command.arguments);
}

/// Nested keys are joined with dots, which is how Hydra and jsonargparse name them.
void readParameterGroup(const FieldReader& in, const QString& prefix, QList<Parameter>& parameters)
{
    for (const FieldReader& entry : in.children()) {
        const DocumentNode& node = entry.node();
        const QString name = prefix + node.key;
        const auto isPlaceholder = [&node] { return node.children.size() == 1 && node.children[0].isNull(); };
        if (node.isNull() && node.key.contains(':'))
            entry.refuse(Tr::tr("Put a space after the colon, between the name and the value."));
        else if (node.kind == DocumentNode::Kind::Map
                 && isPlaceholder()) // `out: {output}`, typed without quotation marks
            parameters << Parameter{name, {'{' + node.children[0].key + '}'}};
        else if (node.kind == DocumentNode::Kind::Map && node.children.empty())
            parameters << Parameter{name, {"{}"}};
        else if (node.kind == DocumentNode::Kind::Map)
            readParameterGroup(entry, name + '.', parameters);
        else if (node.kind == DocumentNode::Kind::List)
            parameters << Parameter{name, entry.texts(), true};
        else
            parameters << Parameter{name, node.isNull() ? QStringList() : QStringList(entry.text())};
    }
}

QList<Parameter> readParameters(const FieldReader& in)
{
    QList<Parameter> parameters;
    if (in.expectMap("lr: 0.001"))
        readParameterGroup(in, {}, parameters);
    return parameters;
}

QList<Parameter> readSweep(const FieldReader& in)
{
    QList<Parameter> sweep;
    if (in.expectMap("lr: [0.1, 0.01]"))
        readParameterGroup(in, {}, sweep);
    for (Parameter& swept : sweep) {
        if (swept.name.endsWith(".values")) // As Weights & Biases writes it.
            swept.name = swept.name.section('.', 0, -2);
        if (!std::exchange(swept.isList, true) && swept.values.value(0).contains(','))
            in.refuse(Tr::tr("Put the values of %1 in brackets, as in [0.1, 0.01].").arg(inQuotes(swept.name)));
    }
    return sweep;
}

DocumentNode writeParameters(const QList<Parameter>& parameters)
{
    DocumentNode node = DocumentNode::map();
    for (const Parameter& parameter : parameters) {
        if (parameter.isList)
            node.add(parameter.name, DocumentNode::list(parameter.values));
        else
            node.add(parameter.name, parameter.isFlag() ? DocumentNode() : DocumentNode::of(parameter.values.first()));
    }
    return node;
}

QList<Variable> readVariables(const FieldReader& in)
{
    static const QList<Key<Variable>> fromCredential{wordKey("credential", &Variable::credential)};
    if (!in.expectMap("NCCL_DEBUG: INFO"))
        return {};
    QList<Variable> variables;
    for (const FieldReader& entry : in.children()) {
        Variable& variable = variables.emplace_back(Variable{entry.node().key});
        if (entry.node().kind != DocumentNode::Kind::Map || entry.node().children.empty()
            || entry.node().children[0].isNull())
            variable.value = entry.text();
        else
            readKeys(entry, fromCredential, variable);
    }
    return variables;
}

DocumentNode writeVariables(const QList<Variable>& variables)
{
    DocumentNode node = DocumentNode::map();
    for (const Variable& variable : variables) {
        DocumentNode reference = DocumentNode::map();
        reference.addText("credential", variable.credential);
        node.add(variable.name, variable.credential.isEmpty() ? DocumentNode::of(variable.value) : reference);
    }
    return node;
}

QStringList readLinks(const FieldReader& in)
{
    return in.listOf<QString>([](const FieldReader& item) { return QDir::cleanPath(item.text()); });
}

/// Without quotation marks, YAML takes `{checkpoint}` for a map.
QStringList readResume(const FieldReader& in)
{
    if (in.node().isScalar())
        return QProcess::splitCommand(in.text());
    return in.listOf<QString>([](const FieldReader& item) {
        const DocumentNode& node = item.node();
        const bool isPlaceholder =
            node.kind == DocumentNode::Kind::Map && node.children.size() == 1 && node.children[0].isNull();
        return isPlaceholder ? '{' + node.children[0].key + '}' : item.text();
    });
}

DocumentNode writeResume(const QStringList& arguments)
{
    return arguments.isEmpty() ? DocumentNode() : DocumentNode::list(arguments);
}

QString readSubFolder(const FieldReader& in)
{
    const QString folder = QDir::cleanPath(in.text().trimmed());
    return folder == "." ? QString() : folder;
}

const QList<Key<CallerShell>>& shellKeys()
{
    static const QList<Key<CallerShell>> keys{
        listKey("variables", &CallerShell::variables, std::mem_fn(&FieldReader::text), DocumentNode::of),
        countKey("umask", &CallerShell::umask), wordKey("job", &CallerShell::job)};
    return keys;
}

/// What the job runs, where and on what.
QList<JobField> workFields()
{
    return {
        {textKey("name", &JobSpec::name), Tr::tr("Name"),
         Tr::tr("Unique in its project. Any printable text, 1 to 100 characters."), merge::jobsOwn},
        {textKey("description", &JobSpec::description), Tr::tr("Description"),
         Tr::tr("A note on what this run tries.")},
        {textKey("project", &JobSpec::project), Tr::tr("Project"), Tr::tr("The project that the job belongs to."),
         merge::jobsOwn},
        {textKey("template", &JobSpec::templateName), Tr::tr("Template"),
         Tr::tr("Fills in every key that the job does not give."), merge::jobsOwn},
        {textKey("cluster", &JobSpec::cluster), Tr::tr("Cluster"), Tr::tr("Where the job runs.")},
        {optionalKey("environment", &JobSpec::environment, readEnvironment, writeEnvironment), Tr::tr("Environment"),
         Tr::tr("The host, a venv, a conda environment, a container image, or a recipe to build.")},
        {choiceKey("framework", &JobSpec::framework), Tr::tr("Framework"),
         Tr::tr("The framework that the code uses, as a label.")},
        {textKey("baseModel", &JobSpec::baseModel), Tr::tr("Base model"),
         Tr::tr("A name or a path, which the task gets as TRAINYARD_BASE_MODEL.")},
        {memberKey(
             "code", &JobSpec::code, [](const FieldReader& in) { return Code(in.text()); },
             [](const Code& code) { return DocumentNode::of(code.text()); }),
         Tr::tr("Code folder"),
         Tr::tr("A folder, a git URL or data://SOURCE/FOLDER. It is copied at submission, so later edits do "
                "not change the job."),
         merge::folder},
        {textKey("snapshot", &JobSpec::snapshot), Tr::tr("Snapshot"),
         Tr::tr("The id of an uploaded copy of the code. Clients fill it in."), merge::withOther},
        {textKey("commit", &JobSpec::commit), Tr::tr("Git commit"),
         Tr::tr("What the code was at when it was copied. Clients fill it in."), merge::withOther},
        {optionalKey("link", &JobSpec::link, readLinks, DocumentNode::list), Tr::tr("Linked in"),
         Tr::tr("Entries of the code folder that are linked into the copy, and never copied or read.")},
        {memberKey("startIn", &JobSpec::startIn, readSubFolder, DocumentNode::of), Tr::tr("Start in"),
         Tr::tr("The sub-folder of the code in which the command starts.")},
        {textKey("workdir", &JobSpec::workdir), Tr::tr("Working folder"),
         Tr::tr("A folder in which the job runs in place."), merge::withFolder},
        {memberKey("command", &JobSpec::command, readCommand, writeCommand), Tr::tr("Command"),
         Tr::tr("A string runs in a shell. A list runs as it is."), merge::entryPoint},
        {textKey("startupFile", &JobSpec::startupFile), Tr::tr("Startup file"),
         Tr::tr("A Python script, a shell script or a program in the job's folder."), merge::withOther},
        {memberKey("parameters", &JobSpec::parameters, readParameters, writeParameters), Tr::tr("Parameters"),
         Tr::tr("Appended to the command, in order and as typed. One with no value is a bare flag."),
         merge::parameters},
        {choiceKey("parameterStyle", &JobSpec::parameterStyle), Tr::tr("Parameter style"),
         Tr::tr("How parameters are written on the command line.")},
        {memberKey("sweep", &JobSpec::sweep, readSweep, writeParameters), Tr::tr("Sweep"),
         Tr::tr("Several values for a parameter. There is one job for each combination."), merge::sweep},
        {wordsKey("sensitive", &JobSpec::sensitive), Tr::tr("Sensitive parameters"),
         Tr::tr("Parameters whose values are stored encrypted, and masked wherever they are shown."), merge::sensitive},
        {memberKey("env", &JobSpec::env, readVariables, writeVariables), Tr::tr("Variables"),
         Tr::tr("Environment variables for the task."), merge::variables},
        {mapKey("shell", &JobSpec::shell, shellKeys(), "variables: [SEED=7]"), Tr::tr("Shell"),
         Tr::tr("The variables and the umask of the shell that submits the job. Clients fill it in."), merge::jobsOwn},
        {optionalKey("compute", &JobSpec::compute, readCompute, writeCompute), Tr::tr("Compute"),
         Tr::tr("CPUs and memory are reservations for the queue. In a container or on a cluster they are also "
                "limits.")},
        {mapKey("slurm", &JobSpec::slurm, slurmKeys(), "partition: gpu"), Tr::tr("Slurm"),
         Tr::tr("The partition, the account, set-up lines and more, for a job on a Slurm cluster."), merge::slurm},
        {mapKey("kubernetes", &JobSpec::kubernetes, kubernetesKeys(), "priorityClass: high"), Tr::tr("Kubernetes"),
         Tr::tr("The priority class, the nodes' labels, tolerations and more, for a job on Kubernetes."),
         merge::kubernetes},
        {optionalKey("deployment", &JobSpec::deployment, readDeployment, writeDeployment), Tr::tr("Deployment"),
         Tr::tr("Which tasks the job has, and how they find each other.")},
        {optionalListKey("data", &JobSpec::data, readDataSource, writeDataSource), Tr::tr("Data sources"),
         Tr::tr("What the job reads. A folder is used where it is, and the rest is downloaded once.")},
        {listKey("outputs", &JobSpec::outputs, readOutput, writeOutput), Tr::tr("Exports"),
         Tr::tr("Copied to a data source while the job runs, and at its end."), merge::outputs},
        {switchKey("tensorboard", &JobSpec::tensorboard), Tr::tr("Enable TensorBoard"),
         Tr::tr("Puts a link on the job. TensorBoard starts when that is followed.")},
        {textKey("logdir", &JobSpec::logdir), Tr::tr("Folder of event files"),
         Tr::tr("Only for a place outside the job's folders that its command does not name.")},
        {listKey("curvePatterns", &JobSpec::curvePatterns, std::mem_fn(&FieldReader::text), DocumentNode::of),
         Tr::tr("Curve patterns"), Tr::tr("Regular expressions for the log, whose named groups become curves."),
         merge::curvePatterns},
        {wordsKey("firstCurves", &JobSpec::firstCurves), Tr::tr("Curves shown first"),
         Tr::tr("Their tags, or words of them, with commas.")},
    };
}

/// How the job waits, starts again and ends.
QList<JobField> lifeFields()
{
    return {
        {switchKey("urgent", &JobSpec::urgent), Tr::tr("Urgent"), Tr::tr("Waits ahead of all normal jobs.")},
        {switchKey("preemptible", &JobSpec::preemptible), Tr::tr("Preemptible"),
         Tr::tr("May be stopped and queued again for an urgent job.")},
        {countKey("maxRestarts", &JobSpec::maxRestarts), Tr::tr("Restarts"),
         Tr::tr("After a failure, all tasks start again at once, on what they hold.")},
        {countKey("backoffLimit", &JobSpec::backoffLimit), Tr::tr("Backoff limit"),
         Tr::tr("Further attempts through the queue, after growing delays.")},
        {durationKey("stopGrace", &JobSpec::stopGrace), Tr::tr("Time to save after Stop"),
         Tr::tr("The time between SIGTERM and SIGKILL.")},
        {durationKey("timeLimit", &JobSpec::timeLimit), Tr::tr("Time limit"),
         Tr::tr("A job that runs longer is stopped and reads Failed.")},
        {durationKey("idleTimeout", &JobSpec::idleTimeout), Tr::tr("Stop when idle for"),
         Tr::tr("Idle means that nothing computes, and nobody types or has an editor open.")},
        {numberKey("costLimit", &JobSpec::costLimit), Tr::tr("Cost limit"),
         Tr::tr("The same once it has cost this much, at its compute's prices.")},
        {optionalKey("checkpoints", &JobSpec::checkpoints, readCheckpoints, writeCheckpoints), Tr::tr("Checkpoints"),
         Tr::tr("The script saves them in TRAINYARD_CHECKPOINT_DIR, which every attempt shares."), merge::checkpoints},
        {memberKey("resume", &JobSpec::resume, readResume, writeResume), Tr::tr("Resume with"),
         Tr::tr("Arguments that are appended when there is a checkpoint to go on from. {checkpoint} is its path.")},
        {textKey("filesFrom", &JobSpec::filesFrom), Tr::tr("Files from"),
         Tr::tr("The folder of another job, whose results this one starts with as copies."), merge::jobsOwn},
        {optionalListKey("webhooks", &JobSpec::webhooks, readWebhook, writeWebhook), Tr::tr("Webhooks"),
         Tr::tr("Addresses that get a signed message when something happens to the job.")},
    };
}

} // namespace

const QList<JobField>& jobFields()
{
    static const QList<JobField> fields = workFields() + lifeFields();
    return fields;
}

const JobField& jobField(const QString& key)
{
    return jobFields().at(std::ranges::find(jobFields(), key, &JobField::key) - jobFields().begin());
}

Result<JobSpec> readJobSpec(const DocumentNode& document)
{
    if (document.kind != DocumentNode::Kind::Map)
        return Error{ErrorCode::Invalid, document.isNull()
                                             ? Tr::tr("The job file is empty. It needs a name and a command.")
                                             : Tr::tr("A job file is keys with values, such as “name: baseline”.")};
    JobSpec spec;
    QList<FieldError> errors;
    readKeys(FieldReader(document, errors), jobFields(), spec);
    for (FieldError& error : errors) {
        const auto isThis = [&error](const QString& key) { return key != "name" && sameKey(key, error.field); };
        if (std::ranges::any_of(keysOf(computeKeys()), isThis))
            error.message = Tr::tr("This key belongs under “compute”.");
        if (std::ranges::any_of(keysOf(slurmKeys()), isThis))
            error.message = Tr::tr("This key belongs under “slurm”.");
        if (std::ranges::any_of(keysOf(kubernetesKeys()), isThis))
            error.message = Tr::tr("This key belongs under “kubernetes”.");
        if (std::ranges::any_of(QStringList{"workers", "servers", "masterPort"}, isThis))
            error.message = Tr::tr("This key belongs under “deployment”.");
    }
    if (!errors.isEmpty())
        return Error::at(errors);
    return spec;
}

JobSpec overlay(JobSpec base, const JobSpec& spec)
{
    static const JobSpec unset;
    for (const JobField& field : jobFields()) {
        if (field.merge.apply)
            field.merge.apply(base, spec);
        else if (!field.isEqual(spec, unset))
            field.copy(base, spec);
    }
    return base;
}

DocumentNode writeJobSpec(const JobSpec& spec)
{
    return writeKeys(jobFields(), spec);
}

} // namespace ty
