#include "ui/pages/wizard/StepButton.h"

#include "ui/theme/Icons.h"

#include <QPainter>

namespace ty::ui {

StepButton::StepButton(int number, const QString& title) : m_number(number)
{
    setText(title);
    setAccessibleName(tr("Step %1: %2").arg(number).arg(title));
    setCheckable(true);
    setAutoExclusive(true);
    setAttribute(Qt::WA_Hover);
    setFocusPolicy(Qt::TabFocus);
    setFixedSize(180, 50);
}

void StepButton::setProgress(State state, const QString& choice)
{
    m_state = state;
    m_choice = choice;
    setAccessibleDescription(state == State::Invalid ? tr("Needs a fix") : choice);
    update();
}

void StepButton::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? QPen(theme::color(ColorRole::Accent)) : QPen(Qt::NoPen));
    painter.setBrush(isChecked() || underMouse()
                         ? QBrush(theme::color(isChecked() ? ColorRole::AccentSoft : ColorRole::NeutralSoft))
                         : QBrush());
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), space::radius, space::radius);

    Tone tone = isChecked() ? Tone{ColorRole::OnAccent, ColorRole::AccentFill} : Tone{};
    const bool isTicked = m_state == State::Done && !isChecked();
    if (m_state == State::Invalid || isTicked)
        tone = isTicked ? Tone{ColorRole::Success, ColorRole::SuccessSoft}
                        : Tone{ColorRole::OnAccent, ColorRole::DangerFill};
    const QRect badge(10, 14, 22, 22);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::color(tone.soft));
    painter.drawEllipse(badge);
    painter.setFont(theme::font(Type::Strong));
    painter.setPen(theme::color(tone.strong));
    if (isTicked)
        ui::icon("check", tone.strong).paint(&painter, badge.adjusted(5, 5, -5, -5));
    else
        painter.drawText(badge, Qt::AlignCenter, m_state == State::Invalid ? "!" : QString::number(m_number));

    const QRect words = rect().adjusted(42, space::s, -space::s, -space::s);
    painter.setPen(theme::color(ColorRole::Text));
    painter.drawText(words, m_choice.isEmpty() ? Qt::AlignVCenter : Qt::AlignTop, text());
    painter.setFont(theme::font(Type::Caption));
    painter.setPen(theme::color(ColorRole::Muted));
    painter.drawText(words, Qt::AlignBottom | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(m_choice, Qt::ElideRight, words.width()));
}

} // namespace ty::ui
