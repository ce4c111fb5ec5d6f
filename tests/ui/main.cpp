#include "tests/console/Desktop.h"
#include "tests/support/Testing.h"

#include <QApplication>

int main(int argc, char** argv)
{
    const ty::test::Desktop desktop;
    const QApplication application(argc, argv);
    return ty::test::runTests();
}
