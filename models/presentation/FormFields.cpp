#include "models/presentation/FormFields.h"

#include "models/core/Text.h"
#include "models/domain/cluster/Cluster.h"
#include "models/domain/spec/JobFields.h"

namespace ty {
namespace {

using Editor = FormEntry::Editor;
using Condition = std::pair<QString, QStringList>;

FormEntry typed(const QString& key, const QString& label, const QString& hint, int width = 3,
                const Condition& when = {}, Editor editor = Editor::Line)
{
    return {.key = key, .label = label, .hint = hint, .editor = editor, .when = when, .width = width};
}

FormEntry chosen(const QString& key, const QString& label, const QList<FormEntry::Option>& options, int width = 3,
                 const Condition& when = {})
{
    return {.key = key, .label = label, .editor = Editor::Choice, .when = when, .options = options, .width = width};
}

FormEntry picked(const QString& key, const QString& label, LibraryKind kind, const QString& none, int width = 3,
                 const Condition& when = {})
{
    return {key, label, none, Editor::Item, when, {}, kind, width};
}

/// A new credential gets the first of `types`.
FormEntry credentialEntry(const QString& label, const QList<CredentialType>& types, int width, const Condition& when)
{
    FormEntry entry = picked("credential", label, LibraryKind::Credential, Tr::tr("None"), width, when);
    entry.accepts = [types](const LibraryItem& item) {
        return types.contains(item.credential.type.value_or(CredentialType::Token));
    };
    entry.seed = DocumentNode::map();
    entry.seed.addText("type", keyOf(types.first()));
    return entry;
}

FormEntry switched(const QString& key, const QString& label, bool isOn, int width, const Condition& when = {})
{
    FormEntry entry = typed(key, label, {}, width, when, Editor::Switch);
    if (isOn)
        entry.options = {{"true", {}}};
    return entry;
}

QList<FormEntry> environmentEntries()
{
    const Condition isImage{"kind", {"container"}};
    return {
        chosen("kind", Tr::tr("Kind"),
               {{"venv", "venv"},
                {"conda", "conda"},
                {"container", Tr::tr("Container image")},
                {"recipe", Tr::tr("Built from a file")},
                {"host", Tr::tr("As installed")}},
               2),
        frameworkEntry(2),
        typed("version", Tr::tr("Framework version"), Tr::tr("Optional"), 2),
        typed("path", Tr::tr("Environment folder"), Tr::tr("Such as ~/project/.venv"), 6, {"kind", {"venv", "conda"}},
              Editor::Folder),
        typed("path", Tr::tr("Folder to put first on PATH"), Tr::tr("Optional"), 6, {"kind", {"host"}}, Editor::Folder),
        typed("recipe", Tr::tr("File in the job's code"), Tr::tr("Such as uv.lock or environment.yml"), 6,
              {"kind", {"recipe"}}, Editor::Code),
        typed("image", Tr::tr("Image"), Tr::tr("Such as pytorch/pytorch:latest"), 6, isImage, Editor::Code),
        chosen("pullPolicy", Tr::tr("Pull"),
               {{{}, Tr::tr("If not present")}, {"Always", Tr::tr("Always")}, {"Never", Tr::tr("Never")}}, 2, isImage),
        credentialEntry(Tr::tr("Registry credential"), {CredentialType::Password}, 2, isImage),
        chosen("runtime", Tr::tr("Runtime"), {{{}, Tr::tr("Automatic")}, {"podman", "podman"}, {"docker", "docker"}}, 2,
               isImage)};
}

QList<FormEntry> computeEntries()
{
    return {typed("cpus", Tr::tr("CPUs"), "1", 2),
            typed("memory", Tr::tr("Memory"), Tr::tr("Such as 16GB"), 2),
            typed("pricePerHour", Tr::tr("Price per hour"), Tr::tr("Optional"), 2),
            typed("gpus", Tr::tr("GPUs"), "0", 2),
            typed("gpuType", Tr::tr("GPU type"), Tr::tr("Any"), 2),
            typed("storage", Tr::tr("Storage"), Tr::tr("Free space it needs"), 2),
            typed("sharedMemory", Tr::tr("Shared memory"), Tr::tr("For containers"), 2),
            typed("storagePrice", Tr::tr("Storage price"), Tr::tr("Per GiB and month"), 2),
            typed("nodeNames", Tr::tr("Node affinity"), Tr::tr("Any, or n1, n2"), 2)};
}

QList<FormEntry> kubernetesAccessEntries()
{
    QList<FormEntry> entries{
        typed("context", Tr::tr("Context"), Tr::tr("Of your kubeconfig"), 4, {}, Editor::Context),
        typed("namespace", Tr::tr("Namespace"), {}, 2, {}, Editor::Code),
        typed("volume", Tr::tr("Volume claim"), Tr::tr("Trainyard makes one"), 4, {}, Editor::Code),
        typed("workFolder", Tr::tr("Mounted at"), defaultPodWorkFolder, 2, {}, Editor::Code),
        typed("storageClass", Tr::tr("Storage class of a new claim"), Tr::tr("One that nodes can share"), 4, {},
              Editor::Code),
        typed("volumeSize", Tr::tr("Its size"), formatSize(defaultVolumeSize), 2),
        typed("kubeconfig", Tr::tr("kubeconfig"), "~/.kube/config", 2, {}, Editor::Code),
        typed("helperImage", Tr::tr("Helper image"), defaultHelperImage, 2, {}, Editor::Code),
        typed("runAsUser", Tr::tr("Run as user id"), Tr::tr("The image's"), 2),
        typed("pullTimeout", Tr::tr("Give up a failing pull after"), exactDuration(defaultPullTimeout), 3),
        typed("gangTimeout", Tr::tr("Free partly placed pods after"), exactDuration(defaultGangTimeout), 3),
        typed("gpuLabel", Tr::tr("Label with a node's GPU type"), defaultGpuLabel, 3, {}, Editor::Code),
        chosen("autoscales", Tr::tr("Its nodes"),
               {{{}, Tr::tr("Are always there")}, {"true", Tr::tr("Come on demand")}})};
    entries[2].help = Tr::tr("Keeps jobs' files. All nodes must be able to write to it.");
    return entries + kubernetesEntries();
}

QList<FormEntry> slurmAccessEntries()
{
    QList<FormEntry> entries{
        typed("ssh", Tr::tr("ssh host"), Tr::tr("Such as me@login.example.org"), 6, {}, Editor::Host),
        typed("workFolder", Tr::tr("Work folder"), defaultWorkFolder, 4, {}, Editor::Code),
        typed("pollInterval", Tr::tr("Ask Slurm every"), exactDuration(defaultPollInterval), 2)};
    entries[0].help = Tr::tr("Your ssh config, keys and agent are used. Leave it empty if Slurm's commands are on the "
                             "server's own computer.");
    entries[1].help = Tr::tr("Every node must see it. {user} is the account's name.");
    entries << slurmEntries();
    entries.removeIf([](const FormEntry& entry) { return entry.key == "nodes"; });
    for (FormEntry& entry : entries)
        entry.width = entry.key == "constraint" ? 6 : entry.width;
    return entries;
}

QList<FormEntry> clusterEntries()
{
    QList<FormEntry> entries{
        chosen("engine", Tr::tr("Scheduler"), {{"slurm", "Slurm"}, {"kubernetes", "Kubernetes"}}, 2)};
    for (const auto& [engine, own] :
         {std::pair("slurm", slurmAccessEntries()), {"kubernetes", kubernetesAccessEntries()}}) {
        for (const FormEntry& entry : own)
            entries.emplace_back(entry).when = {"engine", {engine}};
    }
    return entries;
}

QList<FormEntry> dataEntries()
{
    QList<FormEntry::Option> kinds;
    for (const QString& key : allKeys<DataKind>())
        kinds << FormEntry::Option{key,
                                   key == "http" ? Tr::tr("HTTP(S) file or archive") : label(*fromKey<DataKind>(key))};
    const auto of = [](const QStringList& keys) { return Condition{"kind", keys}; };
    return {
        chosen("kind", Tr::tr("Kind"), kinds),
        typed("format", Tr::tr("Format"), Tr::tr("Such as json, csv or image-folder")),
        typed("path", Tr::tr("Folder or file"), Tr::tr("Where jobs run. Only a pod gets a copy."), 6, of({"path"}),
              Editor::FolderOrFile),
        typed("url", Tr::tr("URL"), "https://example.org/images.zip", 6, of({"http"}), Editor::Code),
        typed("url", Tr::tr("URL"), "https://example.org/data.git", 6, of({"git"}), Editor::Code),
        typed("url", Tr::tr("URL"), "s3://bucket/folder", 6, of({"s3"}), Editor::Code),
        typed("url", Tr::tr("URL"), "gs://bucket/folder", 6, of({"gcs"}), Editor::Code),
        typed("url", Tr::tr("URL"), "pvc://claim/folder", 6, of({"pvc"}), Editor::Code),
        typed("url", Tr::tr("URL"), "nfs://server/export", 6, of({"nfs"}), Editor::Code),
        typed("checksum", Tr::tr("Checksum"), Tr::tr("Optional, such as sha256:9f86d0…"), 6, of({"http"}),
              Editor::Code),
        chosen("copy", Tr::tr("A job gets"),
               {{{}, Tr::tr("The folder itself")}, {"true", Tr::tr("A copy, which it may change")}}, 6, of({"path"})),
        chosen("unpack", Tr::tr("Unpack"),
               {{{}, Tr::tr("If it is named like an archive")}, {"true", Tr::tr("Always")}, {"false", Tr::tr("Never")}},
               3, of({"http"})),
        typed("unpackLimit", Tr::tr("Largest size unpacked"), Tr::tr("100 times the archive"), 3, of({"http"})),
        typed("ref", Tr::tr("Branch, tag or commit"), Tr::tr("The default branch"), 6, of({"git"}), Editor::Code),
        typed("endpoint", Tr::tr("Endpoint"), Tr::tr("Empty for Amazon S3"), 4, of({"s3"}), Editor::Code),
        typed("region", Tr::tr("Region"), Tr::tr("Optional"), 2, of({"s3"})),
        typed("mountAt", Tr::tr("Where the script expects it"), Tr::tr("Optional, such as data"), 3, {}, Editor::Code),
        credentialEntry(Tr::tr("Credential"), {CredentialType::Token, CredentialType::Password}, 3,
                        of({"http", "git"})),
        credentialEntry(Tr::tr("Credential"), {CredentialType::AccessKey}, 3, of({"s3"})),
        credentialEntry(Tr::tr("Credential"), {CredentialType::ServiceAccount}, 3, of({"gcs"}))};
}

QList<FormEntry> credentialEntries()
{
    const auto of = [](const char* type) { return Condition{"type", {type}}; };
    return {chosen("type", Tr::tr("Type"),
                   {{"token", Tr::tr("Token, for a variable, a download or git")},
                    {"password", Tr::tr("User name and password, for a registry, a download or git")},
                    {"accessKey", Tr::tr("Access key, for S3")},
                    {"serviceAccount", Tr::tr("Service account, for Google Cloud Storage")}},
                   6),
            typed("secret", Tr::tr("Token"), {}, 6, of("token"), Editor::Secret),
            typed("username", Tr::tr("User name"), {}, 3, of("password")),
            typed("secret", Tr::tr("Password"), {}, 3, of("password"), Editor::Secret),
            typed("username", Tr::tr("Access key id"), {}, 3, of("accessKey"), Editor::Code),
            typed("secret", Tr::tr("Secret access key"), {}, 3, of("accessKey"), Editor::Secret),
            typed("secret", Tr::tr("Contents of the key file"), {}, 6, of("serviceAccount"), Editor::KeyFile),
            {.key = "shared",
             .label = Tr::tr("Let the other members' jobs use it, and so read it"),
             .editor = Editor::Switch,
             .width = 6,
             .isForTeams = true}};
}

QList<FormEntry> templateEntries()
{
    const auto named = [](const char* key) { return jobField(key).label; };
    return {
        typed("code", named("code"), Tr::tr("A folder or a git URL. Each job takes a copy."), 6, {}, Editor::Folder),
        typed("startupFile", named("startupFile"), Tr::tr("Such as train.py"), 3, {}, Editor::Code),
        typed("command", Tr::tr("Or a command"), Tr::tr("Such as python -m app"), 3, {}, Editor::Code),
        picked("environment", named("environment"), LibraryKind::Environment, Tr::tr("Left to the job"), 2),
        picked("compute", named("compute"), LibraryKind::Compute, Tr::tr("Left to the job"), 2),
        frameworkEntry(2),
        typed("baseModel", named("baseModel"), Tr::tr("Optional"), 2, {}, Editor::Code),
        chosen("parameterStyle", named("parameterStyle"),
               {{{}, "--name=value"},
                {"space", "--name value"},
                {"hydra", Tr::tr("name=value (Hydra)")},
                {"none", Tr::tr("Not passed")}},
               2),
        typed("timeLimit", named("timeLimit"), Tr::tr("None"), 2)};
}

} // namespace

QList<FormEntry> formEntries(LibraryKind kind)
{
    QList<FormEntry> entries{typed("name", Tr::tr("Name"), Tr::tr("As job files call it"), isScoped(kind) ? 2 : 3),
                             typed("title", Tr::tr("Title"), Tr::tr("Optional, for its card"), isScoped(kind) ? 2 : 3)};
    if (isScoped(kind))
        entries << picked("project", Tr::tr("Belongs to"), LibraryKind::Project, Tr::tr("All projects"), 2);
    entries << typed("description", Tr::tr("Description"), Tr::tr("Optional"), 6);
    switch (kind) {
    case LibraryKind::Template:
        return entries + templateEntries();
    case LibraryKind::Environment:
        return entries + environmentEntries();
    case LibraryKind::Compute:
        return (entries + computeEntries()
                << picked("cluster", Tr::tr("Cluster"), LibraryKind::Cluster, Tr::tr("Any"), 2))
               + slurmEntries();
    case LibraryKind::Data:
        return entries + dataEntries();
    case LibraryKind::Credential:
        return entries + credentialEntries();
    case LibraryKind::Cluster:
        entries.last().width = 2;
        return (entries << typed("location", Tr::tr("Location"), Tr::tr("Such as eu-west"), 2)) + clusterEntries();
    default:
        return entries;
    }
}

QList<FormEntry> declaredParameterEntries()
{
    const Condition isNumber{"type", {"integer", "float"}};
    return {typed("name", Tr::tr("Parameter name"), Tr::tr("Such as lr"), 2, {}, Editor::Code),
            chosen("type", Tr::tr("Type"),
                   {{"string", Tr::tr("Text")},
                    {"integer", Tr::tr("Integer")},
                    {"float", Tr::tr("Float")},
                    {"boolean", Tr::tr("Boolean")},
                    {"choice", Tr::tr("Choice")}},
                   2),
            typed("default", Tr::tr("Default"), Tr::tr("None"), 2, {}, Editor::Code),
            typed("label", Tr::tr("Label"), Tr::tr("Its name"), 2),
            typed("description", Tr::tr("Help"), Tr::tr("Optional"), 4, {"type", {"string"}}),
            typed("description", Tr::tr("Help"), Tr::tr("Optional"), 2,
                  {"type", {"integer", "float", "choice", "boolean"}}),
            typed("min", Tr::tr("Minimum"), {}, 1, isNumber),
            typed("max", Tr::tr("Maximum"), {}, 1, isNumber),
            typed("choices", Tr::tr("Choices"), Tr::tr("With commas"), 2, {"type", {"choice"}}),
            chosen("flag", Tr::tr("Passed as"), {{{}, "--name=true"}, {"true", Tr::tr("--name, or nothing")}}, 2,
                   {"type", {"boolean"}}),
            switched("required", Tr::tr("Required"), false, 2),
            switched("editable", Tr::tr("Editable"), true, 2),
            switched("sensitive", Tr::tr("Sensitive"), false, 2)};
}

QList<FormEntry> declaredInputEntries()
{
    return {typed("name", Tr::tr("Input name"), Tr::tr("Such as dataset"), 2, {}, Editor::Code),
            typed("formats", Tr::tr("Formats it reads"), Tr::tr("Such as json, csv"), 2),
            typed("mountAt", Tr::tr("Where the script expects it"), Tr::tr("Optional"), 2, {}, Editor::Code),
            typed("description", Tr::tr("Help"), Tr::tr("Optional"), 6),
            switched("required", Tr::tr("Required"), true, 2)};
}

QList<FormEntry> outputEntries()
{
    FormEntry to = picked("to", Tr::tr("Export to"), LibraryKind::Data, Tr::tr("Not exported"), 3);
    to.accepts = [](const LibraryItem& item) { return item.spec.dataSources().value(0).isWritable(); };
    return {typed("name", Tr::tr("Output name"), Tr::tr("Such as model"), 3, {}, Editor::Code),
            typed("from", Tr::tr("What to copy"), Tr::tr("output, logs or a path"), 3, {}, Editor::Code), to,
            typed("at", Tr::tr("Folder there"), Tr::tr("One for the job"), 2, {}, Editor::Code),
            typed("every", Tr::tr("Every"), exactDuration(defaultExportPeriod), 1)};
}

QList<FormEntry> modelOfferEntries()
{
    return {typed("name", Tr::tr("Model name or path"), Tr::tr("Such as resnet50"), 3, {}, Editor::Code),
            typed("title", Tr::tr("Shown as"), Tr::tr("Optional"), 3)};
}

QList<FormEntry> formEntries(LibraryKind kind, const QStringList& keys)
{
    QList<FormEntry> entries = formEntries(kind);
    entries.removeIf([&keys](const FormEntry& entry) { return !keys.contains(entry.key); });
    return entries;
}

FormEntry entryFor(const DeclaredParameter& declared)
{
    const QString fallback = declared.accept(declared.defaultValue).value_or({});
    const QString blank = declared.required ? Tr::tr("Required") : Tr::tr("Not set");
    FormEntry entry =
        typed(declared.name, declared.title(), fallback.isEmpty() ? blank : fallback, 2, {}, Editor::Code);
    entry.help = declared.description;
    entry.isFixed = !declared.editable;
    if (declared.sensitive) {
        entry.editor = Editor::Secret;
    } else if (declared.type == ParameterType::Choice || declared.type == ParameterType::Boolean) {
        entry.editor = Editor::Choice;
        if (fallback.isEmpty() && !declared.flag)
            entry.options << FormEntry::Option{{}, blank};
        if (declared.type == ParameterType::Boolean)
            entry.options << QList<FormEntry::Option>{{"false", Tr::tr("No")}, {"true", Tr::tr("Yes")}};
        for (const QString& choice : declared.choices)
            entry.options << FormEntry::Option{choice, choice};
    } else if (entry.help.isEmpty() && declared.max) {
        entry.help = declared.rangeText();
    }
    if (entry.isFixed)
        entry.help = Tr::tr("Fixed by the template");
    return entry;
}

QList<FormEntry> secretVariableEntries()
{
    return {typed("name", Tr::tr("Secret variable"), Tr::tr("Such as HF_TOKEN"), 3, {}, Editor::Code),
            picked("credential", Tr::tr("Filled from"), LibraryKind::Credential, Tr::tr("Choose a credential"), 3)};
}

QList<FormEntry> sensitiveParameterEntries()
{
    return {typed("name", Tr::tr("Sensitive parameter"), Tr::tr("Such as api-key"), 3, {}, Editor::Code),
            typed("value", Tr::tr("Hidden value"), {}, 3, {}, Editor::Secret)};
}

QList<FormEntry> jobSourceEntries(const QList<DeclaredInput>& inputs)
{
    const int width = inputs.size() > 1 ? 2 : 3;
    QList entries{
        typed("path", Tr::tr("Path or URL"), {}, 6, {"kind", {QString()}}, Editor::FolderOrFile),
        typed("url", Tr::tr("URL"), {}, 6, {"kind", {"http", "git", "s3", "gcs", "pvc", "nfs"}}, Editor::Code),
        typed("name", Tr::tr("Source name"), Tr::tr("Its last part"), width, {}, Editor::Code),
        typed("mountAt", Tr::tr("Where the script expects it"), Tr::tr("Optional, such as data"), width, {},
              Editor::Code)};
    QList<FormEntry::Option> options{{{}, Tr::tr("The next free one")}};
    for (const DeclaredInput& input : inputs)
        options << FormEntry::Option{input.name, input.name};
    if (inputs.size() > 1 || (inputs.size() == 1 && !inputs.first().required))
        entries.append(chosen("input", Tr::tr("Input of the template"), options, inputs.size() > 1 ? 2 : 6));
    return entries;
}

FormEntry frameworkEntry(int width)
{
    QList<FormEntry::Option> options{{{}, Tr::tr("Not set")}};
    for (const QString& key : allKeys<Framework>())
        options << FormEntry::Option{key, label(*fromKey<Framework>(key))};
    return chosen("framework", Tr::tr("Framework"), options, width);
}

QList<FormEntry> slurmEntries()
{
    return {typed("partition", Tr::tr("Partition"), Tr::tr("The default"), 2, {}, Editor::Code),
            typed("account", Tr::tr("Account"), Tr::tr("The default"), 2, {}, Editor::Code),
            typed("qos", Tr::tr("QOS"), Tr::tr("The default"), 2, {}, Editor::Code),
            typed("constraint", Tr::tr("Constraint"), Tr::tr("Such as ib&a100"), 2, {}, Editor::Code),
            typed("nodes", Tr::tr("Nodes"), Tr::tr("As needed"), 2),
            typed("setup", Tr::tr("Set-up lines"), Tr::tr("Such as module load cuda"), 3, {}, Editor::Lines),
            typed("options", Tr::tr("sbatch options"), Tr::tr("Such as --mail-type=END"), 3, {}, Editor::Lines)};
}

QList<FormEntry> kubernetesEntries()
{
    return {typed("priorityClass", Tr::tr("Priority class"), Tr::tr("None"), 2, {}, Editor::Code),
            typed("queue", Tr::tr("Kueue queue"), Tr::tr("None"), 2, {}, Editor::Code),
            typed("pullSecret", Tr::tr("Pull secret"), Tr::tr("None"), 2, {}, Editor::Code),
            typed("nodeSelector", Tr::tr("Node labels"), Tr::tr("Such as zone=west"), 2, {}, Editor::Code),
            typed("tolerations", Tr::tr("Tolerations"), Tr::tr("Such as team=vision"), 2, {}, Editor::Code),
            typed("runtimeClass", Tr::tr("Runtime class"), Tr::tr("Automatic"), 2, {}, Editor::Code)};
}

QList<FormEntry> deploymentEntries()
{
    const auto of = [](const QStringList& types) { return Condition{"type", types}; };
    const auto computeOf = [](Role role, const QString& label, const Condition& when) {
        return picked("compute." + keyOf(role), label, LibraryKind::Compute,
                      role > Role::Worker ? Tr::tr("As above, no GPUs") : Tr::tr("As above"), 2, when);
    };
    return {typed("workers", Tr::tr("Workers"), Tr::tr("1, beside the master"), 2, of({"master-worker"})),
            typed("workers", Tr::tr("Workers"), "2", 2, of({"ps-worker", "server-worker", "collective", "mpi"})),
            typed("servers", Tr::tr("Parameter servers"), "1", 2, of({"ps-worker"})),
            typed("servers", Tr::tr("Servers"), "1", 2, of({"server-worker"})),
            typed("masterPort", Tr::tr("Master port"), Tr::tr("A free one"), 2,
                  of({"master-worker", "ps-worker", "server-worker", "collective"})),
            computeOf(Role::Master, Tr::tr("Master's compute"), of({"master-worker"})),
            computeOf(Role::Ps, Tr::tr("Servers' compute"), of({"ps-worker"})),
            computeOf(Role::Server, Tr::tr("Servers' compute"), of({"server-worker"})),
            chosen("chief", Tr::tr("Chief"), {{{}, Tr::tr("None")}, {"true", Tr::tr("One")}}, 2, of({"ps-worker"})),
            computeOf(Role::Chief, Tr::tr("Chief's compute"), {"chief", {"true"}})};
}

QList<FormEntry> checkpointEntries()
{
    return {chosen("enabled", Tr::tr("Save checkpoints"), {{{}, Tr::tr("Yes")}, {"false", Tr::tr("No")}}, 2),
            chosen("frequency", Tr::tr("Frequency"),
                   {{{}, Tr::tr("Every epoch")}, {"hour", Tr::tr("Every hour")}, {"step", Tr::tr("By steps")}}, 2),
            typed("keep", Tr::tr("Keep the newest"), Tr::tr("All"), 2),
            typed("from", Tr::tr("Start from"), Tr::tr("Optional: a checkpoint that is copied in first"), 6, {},
                  Editor::FolderOrFile)};
}

QList<FormEntry> webhookEntries()
{
    FormEntry credential = credentialEntry(Tr::tr("Signed with"), {CredentialType::Token}, 2, {});
    credential.hint = Tr::tr("Your signing key");
    return {typed("url", Tr::tr("Receiver"), "https://example.org/hook", 4, {}, Editor::Code),
            credential,
            switched("job_started", Tr::tr("The job starts"), true, 3),
            switched("epoch_completed", Tr::tr("An epoch is completed"), true, 3),
            switched("job_completed", Tr::tr("The job completes"), true, 3),
            switched("job_failed", Tr::tr("The job fails"), true, 3)};
}

QList<FormEntry> tokenEntries()
{
    return {typed("name", Tr::tr("Name"), Tr::tr("What it is for")),
            typed("expiresIn", Tr::tr("Expires in"), Tr::tr("Never, or such as 90d")),
            switched("accessKey", Tr::tr("Make it an access key too, for a cloud's SDK to sign with"), false, 6)};
}

} // namespace ty
