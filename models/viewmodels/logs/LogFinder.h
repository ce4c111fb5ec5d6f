#pragma once

#include "models/client/api/Api.h"

namespace ty {

/// Steps through the matches of a search of a whole log, holding only those nearby.
class LogFinder : public QObject {
    Q_OBJECT
public:
    explicit LogFinder(Api& api, QObject* parent = nullptr) : QObject(parent), m_api(api) {}

    /// Goes to the first match from `line` on, or else to the last. An empty text ends the search.
    void find(const LogSource& log, const QString& text, bool isExpression, qint64 line);
    /// 1 or -1. It wraps around, and at the end looks for matches that the log has gained.
    void step(int direction);

    /// "3 of 120", "Searching…", or what is wrong with the pattern.
    const QString& summary() const { return m_summary; }
    bool hasFailed() const { return m_hasFailed; }

signals:
    void changed();
    void moved(qint64 line);

private:
    void search(qint64 around, int direction, bool wraps);
    void goTo(qsizetype index);
    void report(const QString& summary, bool failed = false);

    Api& m_api;
    LogSource m_log;
    QString m_text;
    bool m_isExpression = false;
    LogMatches m_matches;
    qsizetype m_index = 0;
    QString m_summary;
    bool m_hasFailed = false;
    LatestCall m_search;
};

} // namespace ty
