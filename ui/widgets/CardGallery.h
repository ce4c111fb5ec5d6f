#pragma once

#include "ui/theme/Theme.h"

#include <QAbstractButton>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>

namespace ty::ui {

struct Card {
    QString key;
    QString title;
    QString detail;
    QString note; ///< A last line, such as "Starts now".
    ColorRole noteColorRole = ColorRole::Muted;
    QString aside;    ///< Follows the note, quietly.
    QString tag;      ///< A word in the corner, such as a project.
    QString tip;      ///< What only the tool tip adds.
    QString keywords; ///< Field values that the search finds, though the card does not show them.
    bool isChosen = false;
    bool isEnabled = true;
    bool addsOne = false; ///< A dashed card that stands for "something else". The search never hides it.

    /// Puts a warning in place of the note.
    void warn(const QString& text);
    bool matches(const QString& query) const;
    bool operator==(const Card&) const = default;
};

class CardButton;

/// A heading, a search box, and cards that flow to fill the width. A long gallery is folded to two rows, so that the
/// fields below it stay in view.
class CardGallery : public QWidget {
    Q_OBJECT
public:
    CardGallery(const QString& heading, const QString& searchName);
    /// Only the cards, never folded, for a page that has the search box elsewhere.
    explicit CardGallery(QLineEdit* search);
    void setHeading(const QString& heading);
    void setCards(const QList<Card>& cards);
    /// Or the search box, if no card is chosen.
    void focusChosen();
    void focusSearch();
    /// For a gallery that has nothing below it.
    void keepUnfolded() { m_mayFold = false; }
    /// Clears the search, and folds the gallery up again.
    void reset();

signals:
    void picked(const QString& key);
    /// By a double click.
    void opened(const QString& key);

protected:
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void arrange();

    QLineEdit* m_search;
    QLabel* m_heading = nullptr;
    QLabel* m_noMatch;
    QGridLayout* m_grid;
    QAbstractButton* m_showAll;
    bool m_mayFold = false;
    bool m_showsAll = false;
    QList<CardButton*> m_buttons;
    int m_columns = 0;
};

} // namespace ty::ui
