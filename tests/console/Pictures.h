#pragma once

#include <QWidget>

// Both do nothing unless TRAINYARD_PICTURES names a folder.
namespace ty::test {

/// Saves the window as NAME.png, with its dialog or menu over it, once it has had time to draw what it fetches.
void takePicture(QWidget& window, const QString& name);
/// The same with hardly a wait, into steps/ and named after the test.
void takeStepPicture(QWidget& window);

bool takesPictures();

} // namespace ty::test
