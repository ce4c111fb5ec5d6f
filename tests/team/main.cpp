#include "tests/console/Desktop.h"
#include "tests/support/Testing.h"

#include <QApplication>

#include <sched.h>
#include <sys/mount.h>

int main(int argc, char** argv)
{
    // The tests' accounts are mounted over the system's, for this process and its children alone.
    if (!ty::test::isIsolated() || ::unshare(CLONE_NEWNS) != 0
        || ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0) {
        qCritical("Run this through ./run test team");
        return 1;
    }
    const ty::test::Desktop desktop;
    const QApplication application(argc, argv);
    return ty::test::runTests();
}
