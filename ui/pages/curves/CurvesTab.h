#pragma once

#include "models/client/session/JobWatch.h"
#include "ui/pages/curves/CurveBoard.h"

#include <QStackedWidget>

namespace ty::ui {

class CurvesTab : public QStackedWidget {
    Q_OBJECT
public:
    explicit CurvesTab(JobWatch& watch);

    const CurveFeed& feed() const { return m_feed; }

protected:
    void showEvent(QShowEvent*) override { m_feed.setActive(true); }
    void hideEvent(QHideEvent*) override { m_feed.setActive(false); }

private:
    void refresh();
    void offerAttempts(const Job& job);
    void editPatterns();

    JobWatch& m_watch;
    CurveFeed m_feed;
    QPushButton* m_addPattern = makeButton(tr("Add a pattern…"));
    Placeholder* m_placeholder = new Placeholder({m_addPattern});
    QComboBox* m_attempts = makeComboBox(tr("Curves of attempts"));
    CurveBoard* m_board = nullptr;
};

} // namespace ty::ui
