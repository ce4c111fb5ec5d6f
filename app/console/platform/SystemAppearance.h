#pragma once

#include <QDBusVariant>
#include <QObject>

namespace ty {

/// Whether the desktop is dark. Qt before 6.5 does not say, so this asks the XDG settings portal, and goes by the
/// platform's palette until that answers. Make it before the theme replaces the palette.
class SystemAppearance : public QObject {
    Q_OBJECT
public:
    SystemAppearance();
    bool isDark() const { return m_isDark; }

signals:
    void changed(bool dark);

private slots:
    void takeSetting(const QString& group, const QString& key, const QDBusVariant& value);

private:
    bool m_isDark;
};

} // namespace ty
