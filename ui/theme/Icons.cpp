#include "ui/theme/Icons.h"

#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QResource>
#include <QSvgRenderer>

namespace ty::ui {
namespace {

class ThemedIcon : public QIconEngine {
public:
    ThemedIcon(QString name, ColorRole colorRole) : m_name(std::move(name)), m_colorRole(colorRole) {}

    QIconEngine* clone() const override { return new ThemedIcon(m_name, m_colorRole); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override
    {
        const QString color = theme::color(mode == QIcon::Disabled ? ColorRole::Disabled : m_colorRole).name();
        const QString key = m_name + color + QString::number(size.width());
        QPixmap pixmap;
        if (QPixmapCache::find(key, &pixmap))
            return pixmap;
        pixmap = QPixmap(size);
        pixmap.fill(Qt::transparent);
        // The files are in the one grey that the style sheet can use as it is in both themes.
        QSvgRenderer svg(
            QResource(":/icons/" + m_name + ".svg").uncompressedData().replace("#838b9d", color.toLatin1()));
        QPainter painter(&pixmap);
        svg.render(&painter);
        painter.end();
        QPixmapCache::insert(key, pixmap);
        return pixmap;
    }

private:
    QString m_name;
    ColorRole m_colorRole;
};

} // namespace

QIcon icon(const QString& name, ColorRole colorRole)
{
    return QIcon(new ThemedIcon(name, colorRole));
}

QString iconNameOf(JobStatus status)
{
    constexpr std::array names{"clock", "dots", "play", "pause", "dots", "stop", "check", "close"};
    static_assert(names.size() == enumKeys(JobStatus{}).size());
    return names.at(static_cast<size_t>(status));
}

} // namespace ty::ui
