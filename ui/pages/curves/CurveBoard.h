#pragma once

#include "models/viewmodels/curves/CurveFeed.h"
#include "ui/charts/CurveChart.h"
#include "ui/charts/Legend.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Notices.h"

#include <QGridLayout>
#include <QSet>
#include <QSlider>

namespace ty::ui {

/// A chart for each tag of a feed, with the controls that they share. Several jobs lie over each other.
class CurveBoard : public QWidget {
    Q_OBJECT
public:
    /// `more` goes among the controls. It may be null.
    CurveBoard(const CurveFeed& feed, QWidget* more);

    bool hasCurves() const { return !m_tags.isEmpty(); }
    void focusFilter() { m_filter->setFocus(); }

protected:
    void resizeEvent(QResizeEvent*) override { arrange(); }

private:
    QWidget* makeExportButton();
    void takeChange(qsizetype index);
    void regroup();
    QStringList shownTags() const;
    CurveChart* chartFor(const QString& tag);
    void arrange();
    void applyScales();
    void exportCsv(const QString& path);
    void exportPicture(const QString& path);
    QStringList labelsOf(const CurveFeed::Entry& entry) const;
    QString tagOf(const Curve& curve, const QString& runLabel) const;

    const CurveFeed& m_feed;
    using LineKey = std::pair<QString, QString>;
    QHash<QString, QHash<LineKey, std::shared_ptr<PlotLine>>> m_lines; ///< By job, and then by run and tag.
    QHash<QString, QList<CurveChart::Line>> m_tags;
    QHash<QString, CurveChart*> m_charts;
    QStringList m_arranged;
    QString m_enlarged;
    int m_columns = 0;

    QLineEdit* m_filter = makeSearchBox(tr("Filter tags"));
    QSlider* m_smoothing = new QSlider(Qt::Horizontal);
    QLabel* m_smoothingName = makeLabel(tr("Smoothing"), Type::Body, ColorRole::Muted);
    QLabel* m_smoothingText = makeLabel({}, Type::Caption, ColorRole::Muted);
    ChoiceRow* m_axis = new ChoiceRow({tr("Step"), tr("Time")}, ButtonKind::Filter);
    QPushButton* m_log = makeButton(tr("Log scale"), ButtonKind::Filter);
    QPushButton* m_resetZoom = makeButton(tr("Reset zoom"), ButtonKind::Quiet);
    QSet<QString> m_warnings; ///< Those that have been shown for these jobs.
    Banner* m_notice = new Banner;
    Legend* m_legend = new Legend(2);
    QGridLayout* m_grid = new QGridLayout;
    QLabel* m_note = makeParagraph();
    QWidget* m_sheet = nullptr;
};

} // namespace ty::ui
