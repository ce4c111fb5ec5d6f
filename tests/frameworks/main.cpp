#include "tests/support/Testing.h"

int main(int argc, char** argv)
{
    if (!ty::test::isIsolated()) {
        qCritical("Run this through ./run test frameworks");
        return 1;
    }
    const QCoreApplication application(argc, argv);
    return ty::test::runTests();
}
