#include "tests/console/Desktop.h"
#include "tests/kubernetes/Lab.h"

#include <QApplication>

int main(int argc, char** argv)
{
    // The tests delete every job of a namespace, so the cluster must be their own.
    if (!QFile::exists(ty::test::Lab::path("kubeconfig"))) {
        qCritical("Run this through ./run test clusters");
        return 1;
    }
    const ty::test::Desktop desktop;
    const QApplication application(argc, argv);
    return ty::test::runTests();
}
