#include "app/runner/container/Image.h"
#include "app/runner/container/RunCommand.h"
#include "app/runner/slurm/NodeLaunch.h"
#include "tests/support/Testing.h"
#include <QScopeGuard>

namespace ty::test {

/// What cannot be tried with a real container here: GPUs, and the default registry.
class ContainerCommandTest : public QObject {
    Q_OBJECT

    static QStringList commandFor(const std::string& runtime, const std::vector<int>& gpus,
                                  runner::RuntimeDetails details = {})
    {
        run::Launch launch{.workdir = "/work", .gpus = gpus};
        launch.container = {.image = "image", .runtime = runtime, .milliCpus = 1500, .memoryBytes = 1 << 30};
        QStringList words;
        for (const std::string& word : runner::runCommand(launch, {"/run"}, details, "/runner"))
            words << QString::fromStdString(word);
        return words;
    }

private slots:
    void aContainerGetsItsOwnGpusAndNoOthers()
    {
        QCOMPARE(commandFor("podman", {1, 3}).filter("nvidia"),
                 (QStringList{"--device=nvidia.com/gpu=1", "--device=nvidia.com/gpu=3"}));
        QCOMPARE(commandFor("docker", {1, 3}).filter("--gpus"), QStringList("--gpus=\"device=1,3\""));
        QVERIFY(commandFor("docker", {}).contains("--env=NVIDIA_VISIBLE_DEVICES=void"));
    }

    void onSlurmItGetsThemByTheNodesOwnNumbers()
    {
        qputenv("CUDA_VISIBLE_DEVICES", "0,1");
        qputenv("SLURM_STEP_GPUS", "2,5");
        const auto unset = qScopeGuard([] {
            qunsetenv("CUDA_VISIBLE_DEVICES");
            qunsetenv("SLURM_STEP_GPUS");
        });
        const run::Launch launch{.workdir = "/work", .gpus = {1}, .container = {.image = "image", .runtime = "podman"}};
        const std::vector<std::string> command =
            runner::runCommand(runner::launchOnNode({0, launch}, {"n1"}), {"/run"}, {}, "/runner");
        QCOMPARE(std::ranges::count(command, "--device=nvidia.com/gpu=5"), 1);
    }

    void aRootlessRuntimeIsNotAskedForLimitsThatItCannotSet()
    {
        const QStringList command = commandFor("podman", {}, {.isRootless = true, .limitsCpus = false});
        QVERIFY(command.filter("--cpu").isEmpty());
        QVERIFY(command.contains("--memory=1073741824") && command.contains("--user=0:0"));
    }

    void aShortNameMeansTheDefaultRegistry()
    {
        for (const char* image : {"ubuntu", "python:3.12", "pytorch/pytorch:2.5"})
            QCOMPARE(runner::registryOf(image), "docker.io");
        QCOMPARE(runner::registryOf("localhost/own"), "localhost");
        QCOMPARE(runner::registryOf("example.org:5000/a/b:c"), "example.org:5000");
    }

    void theLayersOfAPullAreAddedUp()
    {
        runner::PullProgress docker;
        for (const char* line :
             {"5b0f5a3c2e1d: Downloading [==>  ]  1MB/4MB", "77aa5a3c2e1d: Downloading [>  ]  500kB/2MB",
              "77aa5a3c2e1d: Download complete", "77aa5a3c2e1d: Extracting [>  ]  1kB/2MB", "Digest: sha256:00 x"})
            docker.read(line);
        QCOMPARE(docker.done(), 3'000'000);
        QCOMPARE(docker.total(), 6'000'000);
    }
};

TY_TEST(ContainerCommandTest);

} // namespace ty::test

#include "ContainerCommandTest.moc"
