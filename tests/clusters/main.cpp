#include "tests/clusters/Hpc.h"
#include "tests/console/Desktop.h"

#include <QApplication>

int main(int argc, char** argv)
{
    // The tests cancel every job that Slurm has, so it must be their own.
    if (!QFile::exists(ty::test::Hpc::path("cluster.sh"))) {
        qCritical("Run this through ./run test clusters");
        return 1;
    }
    const ty::test::Desktop desktop;
    const QApplication application(argc, argv);
    return ty::test::runTests();
}
