#include "tests/console/Pictures.h"

#include <QApplication>
#include <QDir>
#include <QPainter>
#include <QTest>

namespace ty::test {
namespace {

QImage pictureOf(QWidget& window)
{
    QPixmap picture = window.grab();
    QPainter painter(&picture);
    if (QWidget* dialog = QApplication::activeModalWidget()) {
        QRect place = dialog->rect();
        place.moveCenter(window.rect().center());
        painter.fillRect(window.rect(), QColor(0, 0, 0, 70));
        painter.drawPixmap(place.topLeft(), dialog->grab());
    }
    if (QWidget* menu = QApplication::activePopupWidget())
        painter.drawPixmap(window.mapFromGlobal(menu->pos()), menu->grab());
    painter.end();
    return picture.toImage();
}

void savePicture(const QImage& picture, const QString& name)
{
    const QFileInfo file(qEnvironmentVariable("TRAINYARD_PICTURES") + '/' + name + ".png");
    if (!QDir().mkpath(file.path()) || !picture.save(file.filePath()))
        qFatal("%s could not be written", qUtf8Printable(file.filePath()));
}

} // namespace

bool takesPictures()
{
    return !qEnvironmentVariableIsEmpty("TRAINYARD_PICTURES");
}

void takePicture(QWidget& window, const QString& name)
{
    if (!takesPictures())
        return;
    QTest::qWait(400);
    savePicture(pictureOf(window), name);
}

void takeStepPicture(QWidget& window)
{
    static int count = 0;
    static QImage last;
    if (!takesPictures())
        return;
    QTest::qWait(60);
    if (const QImage picture = pictureOf(window); std::exchange(last, picture) != picture)
        savePicture(picture, QString("steps/%1-%2").arg(QTest::currentTestFunction()).arg(++count, 3, 10, QChar('0')));
}

} // namespace ty::test
