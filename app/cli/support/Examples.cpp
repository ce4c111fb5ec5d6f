#include "app/cli/support/Examples.h"

#include <CLI/App.hpp>
#include <QStringList>

namespace ty::cli {
namespace {

/// The verbs that all kinds of library item share are added for the item that each `create` here makes.
constexpr const char* examples = R"(
doctor
run --gpus 1 -- python train.py --lr 0.01
run --name logged --environment ready-pytorch --pip wandb -- python train.py
submit job.yaml
rerun baseline
workspace --name desk --gpus 1
list --status running,queued
show train
logs -f train
wait train --timeout 2h
events train
metrics train --from 10m
estimate train
connect desk -- ls -l
ssh --config
webhook deliveries train
webhook test https://example.org/hook
webhook key
pause desk
activate desk
stop --wait desk
delete baseline
restore baseline
results train
curves train --tag loss --csv
checkpoints train
compare baseline train
diff baseline train
path train
files train --results -o results
tensorboard baseline train --no-start
viewer list
viewer stop v-3f9a1c07
import lightning_logs
export train -o train.yaml
project create vision
environment create torch --kind conda --path ~/miniforge3/envs/torch
environment build torch environment.yml --cluster hpc
environment discover
data create pets --path ~/data/pets
data test pets
data upload pets --cluster hpc
credential create hf --secret-file ~/hf-token
template create finetune --from-job train
compute create large --cpus 16 --memory 64GB --gpus 2
cluster create hpc --slurm --ssh hpc-login
cluster test hpc
cluster status
cluster contexts
cluster hosts
queue
queue pause
queue move sweep-3 top
queue urgent sweep-3
queue normal sweep-3
queue resume
queue policy --max-time-limit 48h
nodes
nodes withdraw 1
nodes share 1
nodes restore 1
quota set --project vision --gpus 2
quota list
quota delete --project vision
usage --by project --from 30d
upload ~/data/pets data/pets --cluster hpc
browse ~/data
login gpu1.example.org:8443 --name ada
logout
password
token create nightly --expires-in 90d
token list
token revoke nightly
member add ada --account ada --role vision=researcher
member list
member set ada --urgent yes
member disable ada
member enable ada
member reset-password ada
audit --limit 20
disk
disk clean --status failed --older-than 30d
disk folder ~/scratch
server start
server status
server list
server use personal
server backup ~/backup
server stop
server restore ~/backup
)";

QStringList allExamples()
{
    QStringList all = QString(examples).split('\n', Qt::SkipEmptyParts);
    for (const QString& creation : all.filter(" create ")) {
        const QString kind = creation.section(' ', 0, 0);
        if (kind == "token")
            continue;
        all << kind + " list";
        for (const char* verb :
             {"show %1", "edit %1 --description 'For the paper'", "used-by %1", "duplicate %1 %1-old", "delete %1-old"})
            all << kind + ' ' + QString(verb).arg(creation.section(' ', 2, 2));
    }
    return all;
}

void addExamplesBelow(CLI::App& parent, const QString& path, const QStringList& all)
{
    constexpr qsizetype most = 3;
    for (CLI::App* command : parent.get_subcommands([](CLI::App*) { return true; })) {
        const QString own = path + QString::fromStdString(command->get_name()) + ' ';
        QStringList lines;
        for (const QString& example : all) {
            if ((example + ' ').startsWith(own) && lines.size() < most)
                lines << "  trainctl " + example;
        }
        command->footer("For example:\n" + lines.join('\n').toStdString());
        addExamplesBelow(*command, own, all);
    }
}

} // namespace

void addExamples(CLI::App& app)
{
    addExamplesBelow(app, {}, allExamples());
}

} // namespace ty::cli
