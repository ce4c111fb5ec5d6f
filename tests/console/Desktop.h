#pragma once

#include <QCoreApplication>
#include <QTemporaryDir>

namespace ty::test {

/// Keeps the tests from the user's own desktop, clipboard and file dialogs. Make it before the application.
class Desktop {
public:
    Desktop()
    {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qunsetenv("QT_QPA_PLATFORMTHEME");
        for (const char* variable : {"XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"})
            qputenv(variable, m_home.path().toUtf8());
        QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    }

private:
    QTemporaryDir m_home;
};

} // namespace ty::test
