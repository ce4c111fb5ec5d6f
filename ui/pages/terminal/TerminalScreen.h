#pragma once

#include "models/domain/telemetry/LogText.h"

#include <QObject>
#include <QPoint>
#include <QSize>

#include <deque>
#include <memory>

struct VTerm;
struct VTermScreen;
class QKeyEvent;

namespace ty::ui {

struct TerminalCell {
    QString text;  ///< Empty for a blank, and for the second half of a wide character.
    int width = 1; ///< 0 for that second half.
    TextStyle style;
};

/// The state of a terminal, kept by libvterm. Lines count from 0 at the top of the scrollback.
class TerminalScreen : public QObject {
    Q_OBJECT
public:
    TerminalScreen();

    void feed(const QByteArray& output);
    void resize(QSize cells);
    void press(const QKeyEvent& key);
    void type(const QString& text);
    void paste(const QString& text);
    /// Buttons 1 to 3, and 4 and 5 for the wheel. 0 only moves.
    void mouse(QPoint cell, int button, bool pressed);

    QSize size() const { return m_size; }
    int scrollback() const { return m_isAlternate ? 0 : static_cast<int>(m_scrollback.size()); }
    QList<TerminalCell> line(int number) const;
    /// From one cell up to another, without the blanks at the ends of lines.
    QString text(QPoint from, QPoint to) const;
    std::optional<QPoint> cursor() const;
    bool isAlternate() const { return m_isAlternate; }
    bool wantsMouse() const { return m_wantsMouse; }

signals:
    /// For the program.
    void input(const QByteArray& bytes);

private:
    void flushInput();

    std::unique_ptr<VTerm, void (*)(VTerm*)> m_terminal;
    VTermScreen* m_screen;
    QSize m_size{80, 24};
    std::deque<QByteArray> m_scrollback; ///< libvterm's cells, without the blank ones at the end.
    QByteArray m_input;
    bool m_showsCursor = true;
    bool m_isAlternate = false;
    bool m_wantsMouse = false;
};

} // namespace ty::ui
