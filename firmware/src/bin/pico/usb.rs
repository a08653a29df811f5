//! A serial port on the Pico's own USB socket.

use core::convert::Infallible;

use canju_firmware::Received;
use usb_device::bus::UsbBusAllocator;
use usb_device::device::{StringDescriptors, UsbDevice, UsbDeviceBuilder, UsbVidPid};
use usbd_serial::{SerialPort, USB_CLASS_CDC};

use crate::chip::Shared;
use crate::model::Timer;
use crate::model::hal::usb::UsbBus;

/// The pair that V-USB's makers lend to serial ports, which hosts tell apart by their names.
const IDENTITY: UsbVidPid = UsbVidPid(0x16c0, 0x27dd);

/// How long a reply waits for a computer that does not read.
const PATIENCE_MICROSECONDS: u32 = 500_000;

struct Usb {
    device: UsbDevice<'static, UsbBus>,
    serial: SerialPort<'static, UsbBus>,
}

static USB: Shared<Usb> = Shared::new();

/// Answers the computer's housekeeping. The tick's handler calls it.
pub fn poll() {
    USB.with(|usb| usb.device.poll(&mut [&mut usb.serial]));
}

/// The port. USB holds back what it has no room for, so no input is ever lost.
pub struct Port {
    timer: Timer,
    was_open: bool,
    /// Whether the last write ran out of patience. Until one succeeds, none waits.
    is_unread: bool,
}

impl Port {
    #[inline(never)]
    pub fn new(bus: &'static UsbBusAllocator<UsbBus>, timer: Timer) -> Self {
        let serial = SerialPort::new(bus);
        let names = StringDescriptors::default().manufacturer("canju").product("canju board");
        let builder = UsbDeviceBuilder::new(bus, IDENTITY).strings(&[names]).ok();
        // The lights are fed from the socket too.
        let builder = builder.and_then(|builder| builder.max_power(500).ok());
        let builder = builder.and_then(|builder| builder.max_packet_size_0(64).ok());
        let device = builder.expect("a valid description").device_class(USB_CLASS_CDC).build();
        USB.set(Usb { device, serial });
        Self { timer, was_open: false, is_unread: false }
    }

    /// Whether the port is open, if a program has opened or closed it since the last call.
    pub fn opened_or_closed(&mut self) -> Option<bool> {
        let is_open = USB.with(|usb| usb.serial.dtr()) == Some(true);
        (core::mem::replace(&mut self.was_open, is_open) != is_open).then_some(is_open)
    }

    pub fn receive(&mut self) -> Option<Received> {
        let mut byte = [0];
        let count = USB.with(|usb| usb.serial.read(&mut byte))?.ok()?;
        (count == 1).then_some(Received::Byte(byte[0]))
    }
}

impl embedded_io::ErrorType for Port {
    type Error = Infallible;
}

impl embedded_io::Write for Port {
    /// What nobody reads is dropped, so that the board goes on.
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        let start = self.timer.get_counter_low();
        while !bytes.is_empty() {
            if let Some(Ok(count)) = USB.with(|usb| usb.serial.write(bytes)) {
                self.is_unread = false;
                return Ok(count);
            }
            self.is_unread |=
                self.timer.get_counter_low().wrapping_sub(start) > PATIENCE_MICROSECONDS;
            if self.is_unread {
                break;
            }
        }
        Ok(bytes.len())
    }

    /// Each tick sends what is left.
    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
