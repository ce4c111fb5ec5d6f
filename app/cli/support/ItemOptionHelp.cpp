#include "app/cli/support/ItemOptionHelp.h"

namespace ty::cli {
namespace {

constexpr std::pair<const char*, OptionHelp> itemOptions[]{
    {"name", {"NAME", "Rename the item"}},
    {"title", {"TEXT", "The title on its card, instead of its name"}},
    {"description", {"TEXT", "A note on what it is for"}},
    {"project", {"NAME", "The project that it belongs to (default: all projects)"}},
    {"move-to", {"PROJECT", "Move it to this project, or to all"}},
    {"code", {"FOLDER", "A folder or a git URL, of which each job takes a copy"}},
    {"startup-file", {"FILE", "The script to run, relative to the code"}},
    {"command", {"COMMAND", "The command to run, such as 'python -m app'"}},
    {"environment", {"NAME", "The environment of its jobs (default: left to the job)"}},
    {"compute", {"NAME", "The compute resource of its jobs (default: left to the job)"}},
    {"framework", {"NAME", "A label: pytorch, tensorflow, huggingface, mxnet, caffe, paddlepaddle or custom"}},
    {"base-model", {"MODEL", "The name or the path of a pretrained model"}},
    {"parameter-style", {"STYLE", "How parameters are passed: equals (the default), space, hydra or none"}},
    {"time-limit", {"DURATION", "Stop its jobs after this long, such as 12h"}},
    {"kind",
     {"KIND",
      "For an environment venv, conda, container, recipe or host. For data path, http, git, s3, gcs, pvc or nfs"}},
    {"version", {"VERSION", "The framework's version, as a label"}},
    {"path", {"PATH", "Its folder or file, on the computer where jobs run"}},
    {"recipe", {"FILE", "A file of the job's code to build it from, such as uv.lock"}},
    {"image", {"IMAGE", "The container image, such as pytorch/pytorch:latest"}},
    {"pull-policy", {"POLICY", "When to pull the image: IfNotPresent (the default), Always or Never"}},
    {"credential", {"NAME", "The credential to sign in with"}},
    {"runtime", {"NAME", "The container runtime: podman or docker"}},
    {"cpus", {"N", "CPUs to reserve, such as 4 or 0.5 (default 1)"}},
    {"memory", {"SIZE", "Memory to reserve, such as 16GB"}},
    {"gpus", {"N", "GPUs to reserve (default 0)"}},
    {"gpu-type", {"TYPE", "Use only GPUs of this type, such as a100"}},
    {"storage", {"SIZE", "Disk space that must be free when a job starts"}},
    {"shared-memory", {"SIZE", "The size of a container's /dev/shm"}},
    {"price-per-hour", {"AMOUNT", "What an hour costs, in your own currency"}},
    {"storage-price", {"AMOUNT", "What a GiB of storage costs for a month"}},
    {"node-names", {"LIST", "Run only on these nodes, with commas"}},
    {"cluster", {"NAME", "The cluster that it belongs to (default: any)"}},
    {"partition", {"NAME", "The Slurm partition"}},
    {"account", {"NAME", "The Slurm account to charge"}},
    {"qos", {"NAME", "The Slurm quality of service"}},
    {"constraint", {"FEATURES", "Features that Slurm's nodes must have, such as 'ib&a100'"}},
    {"nodes", {"N", "Over how many of Slurm's nodes the tasks are spread"}},
    {"format", {"FORMAT", "A label that templates check, such as json, csv or image-folder"}},
    {"url", {"URL", "Where to fetch it: an https, git, s3 or gs address"}},
    {"checksum", {"CHECKSUM", "Check the download against this, such as sha256:9f86d0…"}},
    {"copy", {"true|false", "Whether each job gets a copy of the folder, and not the original"}},
    {"unpack", {"true|false", "Whether to unpack the download (default: if its name is an archive's)"}},
    {"unpack-limit", {"SIZE", "The most that it may unpack to (default: 100 times the archive)"}},
    {"ref", {"REF", "The git branch, tag or commit (default: the default branch)"}},
    {"endpoint", {"URL", "The S3 endpoint (default: Amazon's)"}},
    {"region", {"NAME", "The S3 region"}},
    {"mount-at", {"PATH", "Where the script expects it, such as data"}},
    {"type", {"TYPE", "The kind of secret: token, password, accessKey or serviceAccount"}},
    {"username", {"NAME", "The user name, or the id of an access key"}},
    {"shared", {"true|false", "Whether other members' jobs may use it, and so read it"}},
    {"location", {"TEXT", "Where the cluster is, such as eu-west, as a label"}},
    {"engine", {"NAME", "The cluster's scheduler: slurm or kubernetes"}},
    {"ssh", {"HOST", "The login host: a host of your ssh configuration, or user@host"}},
    {"work-folder", {"FOLDER", "Where jobs' files are (default: ~/.trainyard on Slurm, /mnt/trainyard in a pod)"}},
    {"poll-interval", {"DURATION", "The time between two queries to Slurm (default 5s)"}},
    {"context", {"NAME", "The context of your kubeconfig"}},
    {"namespace", {"NAME", "The Kubernetes namespace that jobs run in"}},
    {"volume", {"CLAIM", "The Kubernetes claim that keeps jobs' files, or none (default: Trainyard makes one)"}},
    {"storage-class", {"NAME", "The storage class of the claim that Trainyard makes"}},
    {"volume-size", {"SIZE", "The size of the claim that Trainyard makes (default 100GiB)"}},
    {"helper-image", {"IMAGE", "An image with sh, which reads the volume while no job runs"}},
    {"kubeconfig", {"FILE", "The kubeconfig to use (default: kubectl's own)"}},
    {"run-as-user", {"UID", "The user id of all pods (default: the image's)"}},
    {"pull-timeout", {"DURATION", "Fail a job whose image cannot be pulled for this long (default 5m)"}},
    {"gang-timeout", {"DURATION", "Free a job's nodes if its other pods get none for this long (default 30s)"}},
    {"gpu-label", {"LABEL", "The label that has a node's GPU type (default nvidia.com/gpu.product)"}},
    {"autoscales", {"true|false", "Whether the cluster adds nodes on demand"}},
    {"priority-class", {"NAME", "The Kubernetes priority class"}},
    {"queue", {"NAME", "The Kueue queue"}},
    {"pull-secret", {"NAME", "An image pull secret of the namespace"}},
    {"node-selector", {"LABELS", "Labels that the nodes must have, as a=1,b=2"}},
    {"tolerations", {"LIST", "Taints to tolerate, with commas"}},
    {"runtime-class", {"NAME", "The Kubernetes runtime class, such as nvidia"}},
};

} // namespace

OptionHelp helpOfItemOption(const QString& option)
{
    for (const auto& [name, help] : itemOptions) {
        if (option == QLatin1String(name))
            return help;
    }
    return {};
}

} // namespace ty::cli
