// The least that a Qt program with a window does, to measure the console's start against.
#include <QApplication>
#include <QLabel>

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    QLabel window("Bare");
    window.setPalette(QColor(1, 2, 3));
    window.resize(1360, 860);
    window.show();
    return QApplication::exec();
}
