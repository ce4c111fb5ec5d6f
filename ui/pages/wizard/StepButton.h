#pragma once

#include <QAbstractButton>

namespace ty::ui {

/// One entry of the wizard's rail: a number or a mark, the step's title, and what is chosen in it.
class StepButton : public QAbstractButton {
    Q_OBJECT
public:
    enum class State { Open, Done, Invalid };

    StepButton(int number, const QString& title);
    void setProgress(State state, const QString& choice);
    State state() const { return m_state; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int m_number;
    State m_state = State::Open;
    QString m_choice;
};

} // namespace ty::ui
