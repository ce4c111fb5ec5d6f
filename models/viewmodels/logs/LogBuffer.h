#pragma once

#include "models/client/api/Api.h"
#include "models/domain/telemetry/LogText.h"
#include "models/viewmodels/Refresher.h"

namespace ty {

/// A window of a few hundred lines onto a log of any size.
class LogBuffer : public QObject {
    Q_OBJECT
public:
    explicit LogBuffer(Api& api, QObject* parent = nullptr);

    const LogSource& source() const { return m_source; }
    void setSource(const LogSource& source);
    void setActive(bool active) { m_refresher.setActive(active); }
    void logGrew() { m_refresher.request(); }
    /// Says which lines are on screen. When following, the window keeps to the end instead.
    void setViewport(qint64 first, int count, bool following);

    bool isLoaded() const { return m_isLoaded; }
    qint64 totalLines() const { return m_totalLines; }
    qint64 bytes() const { return m_bytes; }
    qsizetype linesHeld() const { return m_lines.size(); }
    /// Null while the line is outside the window.
    const StyledText* line(qint64 number) const;
    /// Lines as plain text, whether or not they are in the window.
    Call<QStringList> plainLines(qint64 first, qint64 last);

signals:
    void changed();
    void reset();

private:
    Async<Result<QStringList>> gatherLines(Owner owner, qint64 first, qint64 last);
    void fetch(QObject* owner);

    Api& m_api;
    LogSource m_source;
    Refresher m_refresher;
    QList<StyledText> m_lines;
    qint64 m_first = 1;
    qint64 m_totalLines = 0;
    qint64 m_bytes = 0;
    qint64 m_viewFirst = 1;
    int m_viewCount = 50;
    bool m_following = true;
    bool m_isLoaded = false;
};

} // namespace ty
